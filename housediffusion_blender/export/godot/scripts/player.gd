extends CharacterBody3D
## A first-person player, of the size that the houses were built for. It needs no entries in the Input Map.

const Door := preload("door.gd")
const Hud := preload("hud.gd")
const Markers := preload("markers.gd")

const EYES := 0.93  # of its height, as are the next three
const STEP := 0.18
const JUMP := 0.25
const ARM := 1.4
const STEEPEST := deg_to_rad(50)
const LEAST_STEP := 0.03  # metres: it rolls over anything lower
const GRAVITY := 14.0
const LONGEST_FALL := 100.0  # metres below the start, to which it then returns
const KEYS := {
	"player_forward": [KEY_W, KEY_UP],
	"player_back": [KEY_S, KEY_DOWN],
	"player_left": [KEY_A, KEY_LEFT],
	"player_right": [KEY_D, KEY_RIGHT],
	"player_run": [KEY_SHIFT],
	"player_jump": [KEY_SPACE],
	"player_use": [KEY_E],
}

## Metres a second.
@export var walking_speed := 2.6
@export var running_speed := 5.0
## Radians for each pixel that the mouse moves.
@export var mouse_sensitivity := 0.0025
## Begin at the first `player_start` marker, and not where this node stands.
@export var starts_at_marker := true

var camera := Camera3D.new()

var _size: Vector2
var _start: Transform3D


func _ready() -> void:
	var level := get_tree().root
	_size = Markers.player_size(level)
	_build_body()
	_bind_keys()
	add_child(Hud.new(self))
	var starts := Markers.find(level, "player_start")
	if starts_at_marker and starts:
		global_position = starts[0].global_position
		global_rotation.y = starts[0].global_rotation.y
	_start = global_transform
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		rotate_y(-event.screen_relative.x * mouse_sensitivity)
		camera.rotation.x = clampf(camera.rotation.x - event.screen_relative.y * mouse_sensitivity, -PI / 2, PI / 2)
	elif event is InputEventMouseButton:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event.is_action_pressed("ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _physics_process(delta: float) -> void:
	var wish := Input.get_vector("player_left", "player_right", "player_forward", "player_back")
	var heading := global_basis * Vector3(wish.x, 0, wish.y)
	var speed := running_speed if Input.is_action_pressed("player_run") else walking_speed
	var rise := 0.0 if is_on_floor() else velocity.y - GRAVITY * delta
	if is_on_floor() and Input.is_action_just_pressed("player_jump"):
		rise = sqrt(2 * GRAVITY * JUMP * _size.y)
	velocity = heading * speed + Vector3.UP * rise
	move_and_slide()
	if is_on_floor() and is_on_wall() and heading:
		_step_up(heading.normalized())
	if Input.is_action_just_pressed("player_use") and door_in_reach():
		door_in_reach().use(self)
	if global_position.y < _start.origin.y - LONGEST_FALL:
		global_transform = _start
		velocity = Vector3.ZERO


## The door that it looks at, or null.
func door_in_reach() -> Door:
	var end := camera.global_position - camera.global_basis.z * ARM * _size.y
	var ray := PhysicsRayQueryParameters3D.create(camera.global_position, end, collision_mask, [get_rid()])
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	return hit.collider.get_meta("door") if hit and hit.collider.has_meta("door") else null


## Climbs a kerb, a doorstep or the side of a stair: by a long stride, or by a short one where the stair rises on.
func _step_up(heading: Vector3) -> void:
	var up := _free_travel(global_transform, Vector3.UP * STEP * _size.y)
	var landing := KinematicCollision3D.new()
	for stride: float in [_size.x / 2, _size.x / 5]:
		var ahead := _free_travel(global_transform.translated(up), heading * stride, 1)
		if test_move(global_transform.translated(up + ahead), -up, landing) and landing.get_angle() < STEEPEST:
			var rise := landing.get_position().y - global_position.y
			if rise < up.y and (up + landing.get_travel()).y > LEAST_STEP:
				global_position += up + ahead + landing.get_travel()
				return


func _free_travel(from: Transform3D, motion: Vector3, slides := 0) -> Vector3:
	var hit := KinematicCollision3D.new()
	if not test_move(from, motion, hit):
		return motion
	var rest := hit.get_remainder().slide(hit.get_normal()).slide(Vector3.UP)
	var slid := _free_travel(from.translated(hit.get_travel()), rest, slides - 1) if slides else Vector3.ZERO
	return hit.get_travel() + slid


func _build_body() -> void:
	var collider := CollisionShape3D.new()
	collider.shape = CapsuleShape3D.new()
	collider.shape.radius = _size.x / 2
	collider.shape.height = _size.y
	collider.position.y = _size.y / 2
	add_child(collider)
	camera.position.y = EYES * _size.y
	camera.fov = 70
	add_child(camera)
	camera.make_current()
	floor_max_angle = STEEPEST
	floor_snap_length = STEP * _size.y
	floor_constant_speed = true


## Actions that the project defines itself are left as they are.
func _bind_keys() -> void:
	for action: String in KEYS:
		if not InputMap.has_action(action):
			InputMap.add_action(action)
			for key: Key in KEYS[action]:
				var press := InputEventKey.new()
				press.physical_keycode = key
				InputMap.action_add_event(action, press)
