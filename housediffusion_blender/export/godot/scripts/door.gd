extends Area3D
## A door that opens for whoever walks into it or uses it, unless it is locked or opens from the other side.
##
## Hinged leaves swing. Anything else rolls up: a secret panel, a door of your kit, or the plain panel that a blockout's
## doorway is given. A leaf collides while it is at rest, so that it never pushes anyone.

signal opened(body: Node3D)
signal refused(body: Node3D, reason: Refusal)

enum Refusal { LOCKED, ONE_WAY }

const Key := preload("key.gd")
const Markers := preload("markers.gd")

const SECONDS := 0.35  # to open or shut
const HEAD_ON := 0.5  # the cosine of the widest angle at which walking into a leaf pushes it
const PANEL_THICKNESS := 0.06
const PANEL_COLOUR := Color(0.45, 0.33, 0.22)
const GATE_HEIGHT := 1.0
const ROLLED_UP := 0.001  # of its height
const LOCK_SIZE := 0.16
const LOCK_HEIGHT := 1.25

var properties: Dictionary  # of its marker
var is_open := false
var is_locked := false

var _hinged: Array[MeshInstance3D] = []
var _roller: Node3D
var _colliders: Array[CollisionShape3D] = []
var _locks: Array[Node] = []
var _openness := 0.0
var _refused_frame := -10


func _init(marker_properties: Dictionary, player: Vector2) -> void:
	name = "Door"
	properties = marker_properties
	is_locked = properties.has("key")
	monitorable = false
	var reach: float = properties.width + player.x
	var size := Vector3(3 * reach, properties.height, 2 * reach)
	add_child(_box(AABB(size * Vector3(-0.5, 0, -0.5), size)))
	body_entered.connect(func(_body: Node3D): set_physics_process(true))


func _ready() -> void:
	var unhinged: Array[Node3D] = []
	for child in get_parent().get_children():
		if child is MeshInstance3D and Markers.extras(child).has("shut_angle"):
			_hinged.append(child)
			_fit_out(child, child.get_aabb())
		elif child is MeshInstance3D and "leaf" in child.name:
			unhinged.append(child)
	if not _hinged:
		_hang_from_roller(unhinged)
	_pose()


## Opens it if it is shut, and shuts it if it is open, as that body may.
func use(body: Node3D) -> void:
	if is_open:
		shut()
	elif properties.get("one_way", false) and _side_of(body) != properties.connections[0]:
		_refuse(body, Refusal.ONE_WAY)
	elif is_locked and properties.key not in Key.held_by(body):
		_refuse(body, Refusal.LOCKED)
	else:
		open()
		opened.emit(body)


## Unlocks and opens it, whoever asks.
func open() -> void:
	is_locked = false
	while _locks:
		_locks.pop_back().queue_free()
	_move(true)


func shut() -> void:
	_move(false)


func _physics_process(delta: float) -> void:
	if _openness != float(is_open):
		_openness = move_toward(_openness, float(is_open), delta / SECONDS)
		_pose()
		return
	for collider in _colliders:
		if collider.disabled and (_hinged or not is_open):
			collider.disabled = _touches_someone(collider)
	var near := get_overlapping_bodies().filter(func(body: Node3D): return body is CharacterBody3D)
	for body: CharacterBody3D in near:
		if _is_pushed_by(body):
			use(body)
			return
	if not near:
		set_physics_process(false)
		if is_open and properties.get("one_way", false):
			shut()


func _move(opens: bool) -> void:
	is_open = opens
	set_physics_process(true)
	for collider in _colliders:
		collider.set_deferred("disabled", true)


func _pose() -> void:
	var eased := smoothstep(0, 1, _openness)
	for leaf in _hinged:
		var angles := Markers.extras(leaf)
		leaf.rotation.y = deg_to_rad(angles.shut_angle + eased * angles.swing)
	if _roller:
		_roller.scale.y = lerpf(1, ROLLED_UP, eased)
		_roller.visible = _openness < 1


## Once for each push, and not in each frame of it.
func _refuse(body: Node3D, reason: Refusal) -> void:
	if Engine.get_physics_frames() > _refused_frame + 2:
		refused.emit(body, reason)
	_refused_frame = Engine.get_physics_frames()


## The marker looks into its `room`.
func _side_of(body: Node3D) -> String:
	var sides: Array = properties.connections
	var is_in_front := to_local(body.global_position).z < 0
	return sides[0] if is_in_front == (sides[0] == properties.room) else sides[1]


func _is_pushed_by(body: CharacterBody3D) -> bool:
	for index in body.get_slide_collision_count():
		var hit := body.get_slide_collision(index)
		var heading := (hit.get_travel() + hit.get_remainder()).slide(Vector3.UP).normalized()
		for contact in hit.get_collision_count():
			if hit.get_collider_shape(contact) in _colliders and heading.dot(-hit.get_normal(contact)) > HEAD_ON:
				return true
	return false


func _touches_someone(collider: CollisionShape3D) -> bool:
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = collider.shape
	query.transform = collider.global_transform
	var hits := get_world_3d().direct_space_state.intersect_shape(query)
	return hits.any(func(hit: Dictionary): return hit.collider is CharacterBody3D)


func _hang_from_roller(meshes: Array[Node3D]) -> void:
	if not meshes:
		meshes.append(_plain_panel())
	var bounds := AABB()
	for mesh in meshes:
		for corner: Vector3 in mesh.transform * mesh.mesh.get_faces():
			bounds = bounds.expand(corner)
	_roller = Node3D.new()
	_roller.position.y = bounds.end.y
	add_child(_roller)
	for mesh in meshes:
		mesh.reparent(_roller)
	_fit_out(self, bounds)


func _plain_panel() -> MeshInstance3D:
	var height: float = GATE_HEIGHT if properties.get("gate", false) else properties.height
	var panel := _block(Vector3(properties.width, height, PANEL_THICKNESS), PANEL_COLOUR)
	panel.position.y = height / 2
	add_child(panel)
	return panel


## Gives a leaf its collision, and a lock in its key's colour. A secret door shows none.
func _fit_out(leaf: Node3D, bounds: AABB) -> void:
	var body := StaticBody3D.new()
	body.set_meta("door", self)
	_colliders.append(_box(bounds))
	body.add_child(_colliders[-1])
	leaf.add_child(body)
	if is_locked and not properties.get("secret", false):
		var lock := _block(Vector3(LOCK_SIZE, LOCK_SIZE, bounds.size.z + 0.01), Color(properties.colour))
		lock.position = bounds.get_center()
		lock.position.y = minf(LOCK_HEIGHT, bounds.end.y - LOCK_SIZE)
		lock.add_child(_block(Vector3(LOCK_SIZE / 6, LOCK_SIZE / 2, bounds.size.z + 0.02), Color.BLACK))  # the keyhole
		_locks.append(lock)
		leaf.add_child(lock)


static func _box(bounds: AABB) -> CollisionShape3D:
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = bounds.size
	collider.position = bounds.get_center()
	return collider


static func _block(size: Vector3, colour: Color) -> MeshInstance3D:
	var block := MeshInstance3D.new()
	block.mesh = BoxMesh.new()
	block.mesh.size = size
	block.material_override = StandardMaterial3D.new()
	block.material_override.albedo_color = colour
	return block
