extends Area3D
## A key that hovers over its marker until a CharacterBody3D touches it.

signal taken(body: Node3D)

const HOVER := 0.6  # of the player's height
const TURN := 1.5  # radians a second

var key: String


## The names of the keys that a body holds.
static func held_by(body: Node) -> Array:
	return body.get_meta("keys", [])


func _init(properties: Dictionary, player: Vector2) -> void:
	name = "Key"
	key = properties.key
	monitorable = false
	position.y = HOVER * player.y
	var collider := CollisionShape3D.new()
	collider.shape = SphereShape3D.new()
	collider.shape.radius = player.x
	add_child(collider)
	_model(Color(properties.colour))
	body_entered.connect(_give_to)


func _process(delta: float) -> void:
	rotate_y(TURN * delta)


func _give_to(body: Node3D) -> void:
	if body is CharacterBody3D and not is_queued_for_deletion():
		body.set_meta("keys", held_by(body) + [key])
		queue_free()
		taken.emit(body)


func _model(colour: Color) -> void:
	var metal := StandardMaterial3D.new()
	metal.albedo_color = colour
	metal.emission_enabled = true
	metal.emission = metal.albedo_color * 0.4
	var bow := TorusMesh.new()
	bow.inner_radius = 0.04
	bow.outer_radius = 0.075
	_add_piece(bow, Vector3(0, 0.14, 0), metal).rotation.x = PI / 2
	for bar in [[0.0, -0.04, 0.03, 0.26], [0.04, -0.15, 0.06, 0.03], [0.035, -0.09, 0.05, 0.03]]:  # x, y, width, height
		var box := BoxMesh.new()
		box.size = Vector3(bar[2], bar[3], 0.025)
		_add_piece(box, Vector3(bar[0], bar[1], 0), metal)


func _add_piece(mesh: Mesh, place: Vector3, material: Material) -> MeshInstance3D:
	var piece := MeshInstance3D.new()
	piece.mesh = mesh
	piece.material_override = material
	piece.position = place
	add_child(piece)
	return piece
