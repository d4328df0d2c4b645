# Plays a project's main scene with its own player, by turning it and holding "forward", as a person would.
# It tries each locked or one-way door that it has no right to pass, and walks to every room that it can get to.
# What happens goes to res://report.json.
extends SceneTree

const Markers := preload("res://addons/housediffusion/markers.gd")
const WAYPOINT_REACH := 0.12
const SPARE_SECONDS := 3.0
const PUSH_FRAMES := 60

var player: CharacterBody3D
var events := []
var stuck := []
var places := {}  # the marker of each room, by its house's name and its id
var doors := []
var here := "outside"
var stride: float  # the player's width


func _initialize() -> void:
	var level: Node = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()
	root.add_child(level)
	await physics_frame
	player = level.find_children("*", "CharacterBody3D")[0]
	stride = Markers.player_size(root).x
	for house in get_nodes_in_group("housediffusion_houses"):
		watch(house)
	for frame in 10:
		await physics_frame
	await play()
	var texts := level.find_children("*", "Label", true, false).map(func(label): return label.text)
	var lamps := level.find_children("*", "OmniLight3D", true, false).size()
	var file := FileAccess.open("res://report.json", FileAccess.WRITE)
	file.store_string(JSON.stringify({"events": events, "stuck": stuck, "texts": texts, "lamps": lamps}))
	file.close()
	quit()


func watch(house: Node) -> void:
	var named := func(id: String) -> String: return id if id == "outside" else "%s/%s" % [house.name, id]
	for room in Markers.find(house, "room"):
		places[named.call(Markers.extras(room).id)] = room
	for marker in Markers.find(house, "door"):
		var properties := Markers.extras(marker)
		doors.append({"marker": marker, "sides": properties.connections.map(named), "properties": properties})
	for start in Markers.find(house, "player_start"):
		if start.global_position.distance_to(player.global_position) < stride:
			here = named.call(Markers.extras(start).connections[0])
	house.room_entered.connect(func(room, _body): events.append(["entered", named.call(room.id)]))
	house.key_taken.connect(func(key, _body): events.append(["took", key.key]))
	house.door_opened.connect(func(door, _body): events.append(["opened"] + door.connections))
	house.door_refused.connect(func(door, _body, _reason): events.append(["refused"] + door.connections))


func play() -> void:
	var visited := {}
	var tried := []
	while not stuck:
		visited[here] = true
		for door in doors:
			if here in door.sides and not may_pass(door, here) and door not in tried:
				tried.append(door)
				await push(door)
		var route := route_to_new_room(visited)
		if not route:
			return
		for door in route:
			await pass_through(door)


func may_pass(door: Dictionary, from: String) -> bool:
	var has_key: bool = not door.properties.has("key") or door.properties.key in player.get_meta("keys", [])
	return has_key and (from == door.sides[0] or not door.properties.get("one_way", false))


func beyond(door: Dictionary, from: String) -> String:
	return door.sides[1] if from == door.sides[0] else door.sides[0]


func route_to_new_room(visited: Dictionary) -> Array:
	var routes := {here: []}
	var waiting := [here]
	while waiting:
		var room: String = waiting.pop_front()
		if room not in visited and room != "outside":
			return routes[room]
		for door in doors:
			if room in door.sides and may_pass(door, room) and beyond(door, room) not in routes:
				routes[beyond(door, room)] = routes[room] + [door]
				waiting.append(beyond(door, room))
	return []


# A step from a door, on one of its sides.
func before(door: Dictionary, side: String) -> Vector3:
	var is_in_front: bool = side.ends_with("/" + door.properties.room)
	return door.marker.global_transform * Vector3(0, 0, (-1 if is_in_front else 1) * stride)


func pass_through(door: Dictionary) -> void:
	var next := beyond(door, here)
	if door.properties.type == "door":
		await walk_to(before(door, here))
		await follow([door.marker.global_position])
		await walk_to(before(door, next))
	here = next
	if here != "outside":
		await walk_to(places[here].global_position)


func push(door: Dictionary) -> void:
	await walk_to(before(door, here))
	for frame in PUSH_FRAMES:
		await step_towards(before(door, beyond(door, here)))
	Input.action_release("player_forward")


func walk_to(goal: Vector3) -> void:
	var path := NavigationServer3D.map_get_path(player.get_world_3d().navigation_map, player.global_position, goal, true)
	await follow(path)
	if not stuck and player.global_position.distance_to(goal) > 1.5 * stride:
		stuck.append("in %s, no path leads from %s to %s" % [here, player.global_position, goal])


func follow(path: PackedVector3Array) -> void:
	for waypoint in path:
		var seconds_left: float = SPARE_SECONDS + 2 * waypoint.distance_to(player.global_position) / player.walking_speed
		while not stuck and (waypoint - player.global_position).slide(Vector3.UP).length() > WAYPOINT_REACH:
			await step_towards(waypoint)
			seconds_left -= 1.0 / Engine.physics_ticks_per_second
			if seconds_left < 0:
				stuck.append("in %s at %s, on the way to %s, against %s" % [here, player.global_position, waypoint, hits()])
	Input.action_release("player_forward")


func hits() -> Array:
	var collisions := range(player.get_slide_collision_count()).map(player.get_slide_collision)
	return collisions.map(func(hit): return [hit.get_collider().name, hit.get_position(), hit.get_normal()])


func step_towards(goal: Vector3) -> void:
	var way := goal - player.global_position
	player.rotation.y = atan2(-way.x, -way.z)
	Input.action_press("player_forward")
	await physics_frame
