extends Node3D
## Brings an exported house to life: doors, keys, lights, an area for each room, and navigation.
##
## Any CharacterBody3D can play it. The names of the keys that a body holds are in its metadata "keys".

## `room` holds the marker's properties, such as `id`, `type`, `label` and `tags`.
signal room_entered(room: Dictionary, body: Node3D)
signal room_exited(room: Dictionary, body: Node3D)
## `key` holds the marker's properties: its name under `key`, its `colour` and its `room`.
signal key_taken(key: Dictionary, body: Node3D)
## `door` holds the marker's properties, such as `connections` and `key`.
signal door_opened(door: Dictionary, body: Node3D)
signal door_refused(door: Dictionary, body: Node3D, reason: Door.Refusal)

const Door := preload("door.gd")
const Key := preload("key.gd")
const Lights := preload("lights.gd")
const Markers := preload("markers.gd")
const Navigation := preload("navigation.gd")

const GROUP := &"housediffusion_houses"

## Fit the house's lamps to their rooms, and give a lamp to each room that has none.
@export var lights := true
## Beyond this many metres, a house that has a version for distance shows only that.
@export var far := 50.0


func _enter_tree() -> void:
	add_to_group(GROUP)


func _ready() -> void:
	_navigate()
	var player := Markers.player_size(self)
	for room in Markers.find(self, "room"):
		_add_area(room)
		if lights:
			Lights.light(room)
	for marker in Markers.find(self, "door"):
		if Markers.extras(marker).type == "door":
			_add_door(marker, player)
	for marker in Markers.find(self, "key"):
		var key := Key.new(Markers.extras(marker), player)
		key.taken.connect(func(body: Node3D): key_taken.emit(Markers.extras(marker), body))
		_adopt(marker, key)
	for distant in Markers.find(self, "distant"):
		_show_from_afar(distant)
	await get_tree().physics_frame
	if is_inside_tree():
		Navigation.settle_links(self)


## A house that was imported without import.gd is baked now.
func _navigate() -> void:
	if not has_node("Navigation"):
		Navigation.add_to_house(self)
	if has_node("Navigation"):
		var mesh: NavigationMesh = $Navigation.navigation_mesh
		var map := get_world_3d().navigation_map
		NavigationServer3D.map_set_cell_size(map, minf(mesh.cell_size, NavigationServer3D.map_get_cell_size(map)))
		NavigationServer3D.map_set_cell_height(map, minf(mesh.cell_height, NavigationServer3D.map_get_cell_height(map)))


func _add_area(room: Node3D) -> void:
	var properties := Markers.extras(room)
	var prism := CollisionPolygon3D.new()
	prism.polygon = Markers.outline(room)
	prism.depth = properties.get("height", 1.0)
	prism.rotation.x = PI / 2
	prism.position.y = prism.depth / 2
	var area := Area3D.new()
	area.name = "Area"
	area.monitorable = false
	area.add_child(prism)
	area.body_entered.connect(_announce.bind(room_entered, properties))
	area.body_exited.connect(_announce.bind(room_exited, properties))
	_adopt(room, area)


func _announce(body: Node3D, event: Signal, room: Dictionary) -> void:
	if body is not StaticBody3D:
		event.emit(room, body)


func _add_door(marker: Node3D, player: Vector2) -> void:
	var door := Door.new(Markers.extras(marker), player)
	door.opened.connect(func(body: Node3D): door_opened.emit(door.properties, body))
	door.refused.connect(func(body: Node3D, reason: Door.Refusal): door_refused.emit(door.properties, body, reason))
	_adopt(marker, door)


func _show_from_afar(distant: GeometryInstance3D) -> void:
	distant.visible = true
	distant.visibility_range_begin = far
	for near in distant.get_parent().get_children():
		if near != distant and near is Node3D:
			near.visibility_parent = near.get_path_to(distant)


func _adopt(marker: Node, node: Node) -> void:
	marker.add_child(node)
	node.owner = self
