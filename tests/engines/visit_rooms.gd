# Bakes Godot's default navigation mesh for res://house.glb, and tries to get from the player's start to every room.
# The report goes to res://report.json. With the argument "walk", a player's body also follows the paths.
extends SceneTree

const PLAYER_RADIUS := 0.5
const PLAYER_HEIGHT := 1.8
const SPEED := 5.0
const GRAVITY := 9.8
# A path that ends on the far side of a wall is further than this from a marker.
const REACH_ALONG_FLOOR := 1.0
const REACH_IN_HEIGHT := 1.0
# The player is as wide as the mesh's agent, so one that cuts corners catches on the ends of railings.
const WAYPOINT_REACH := 0.1
const SPARE_SECONDS := 2.0

var map: RID


func _initialize() -> void:
	var house: Node3D = load("res://house.glb").instantiate()
	root.add_child(house)
	await physics_frame
	await bake(house)

	var start: Vector3 = markers(house, "player_start")[0].global_position
	var report := {"rooms": [], "no_path": [], "stuck": []}
	report["static_bodies"] = house.find_children("*", "StaticBody3D", true, false).size()
	var player := add_player()
	for room in markers(house, "room"):
		var id: String = room.get_meta("extras")["id"]
		var path := path_between(start, room.global_position)
		report["rooms"].append(id)
		if path.is_empty():
			report["no_path"].append(id)
		elif "walk" in OS.get_cmdline_user_args() and not await walk(player, path):
			report["stuck"].append(id)

	var file := FileAccess.open("res://report.json", FileAccess.WRITE)
	file.store_string(JSON.stringify(report))
	file.close()
	quit()


func markers(house: Node, kind: String) -> Array[Node]:
	var nodes := house.find_children("*", "Node3D", true, false)
	return nodes.filter(func(node: Node) -> bool: return node.get_meta("extras", {}).get("marker") == kind)


# As a designer does it: the house under a new region, and Bake.
func bake(house: Node3D) -> void:
	var region := NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	root.add_child(region)
	house.reparent(region)
	region.bake_navigation_mesh(false)
	map = region.get_navigation_map()
	# The server takes the mesh in on another thread, some frames later.
	while NavigationServer3D.map_get_iteration_id(map) == 0 or not is_on_map(region):
		await physics_frame


func is_on_map(region: NavigationRegion3D) -> bool:
	var is_empty := region.navigation_mesh.get_polygon_count() == 0
	return is_empty or NavigationServer3D.map_get_closest_point_owner(map, Vector3.ZERO) == region.get_rid()


# Empty if the way ends short of the goal.
func path_between(start: Vector3, goal: Vector3) -> PackedVector3Array:
	var path := NavigationServer3D.map_get_path(map, start, goal, true)
	var arrives := not path.is_empty() and is_near(path[0], start) and is_near(path[-1], goal)
	return path if arrives else PackedVector3Array()


func is_near(point: Vector3, marker: Vector3) -> bool:
	return along_floor(point - marker).length() <= REACH_ALONG_FLOOR and absf(point.y - marker.y) <= REACH_IN_HEIGHT


func along_floor(step: Vector3) -> Vector3:
	return Vector3(step.x, 0, step.z)


func add_player() -> CharacterBody3D:
	var capsule := CapsuleShape3D.new()
	capsule.radius = PLAYER_RADIUS
	capsule.height = PLAYER_HEIGHT
	var collider := CollisionShape3D.new()
	collider.shape = capsule
	collider.position.y = PLAYER_HEIGHT / 2
	var player := CharacterBody3D.new()
	player.add_child(collider)
	root.add_child(player)
	return player


# Whether the player gets to the path's end, under gravity and against the house's collision.
func walk(player: CharacterBody3D, path: PackedVector3Array) -> bool:
	player.global_position = path[0]
	player.velocity = Vector3.ZERO
	var tick := 1.0 / Engine.physics_ticks_per_second
	for waypoint in path:
		var seconds_left := SPARE_SECONDS + 2 * waypoint.distance_to(player.global_position) / SPEED
		while along_floor(waypoint - player.global_position).length() > WAYPOINT_REACH:
			await physics_frame
			var fall := 0.0 if player.is_on_floor() else player.velocity.y - GRAVITY * tick
			player.velocity = along_floor(waypoint - player.global_position).normalized() * SPEED + Vector3(0, fall, 0)
			player.move_and_slide()
			seconds_left -= tick
			if seconds_left < 0:
				return false
	return is_near(player.global_position, path[-1])
