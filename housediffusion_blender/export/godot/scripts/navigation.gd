@tool
extends RefCounted
## Bakes a navigation mesh from a house's collision, for the player that the house was built for.
##
## How the voxels fall decides whether a narrow door or a stair survives a bake. So each bake is checked against the
## markers, and repeated in another way until it reaches them all.

const Markers := preload("markers.gd")
const Islands := preload("islands.gd")

const WATERSHED := NavigationMesh.SAMPLE_PARTITION_WATERSHED
const LAYERS := NavigationMesh.SAMPLE_PARTITION_LAYERS
## Voxels to the player's radius, voxels kept clear of walls, and how the floor is divided.
const ATTEMPTS := [[4, 4, WATERSHED], [5, 5, LAYERS], [8, 8, WATERSHED], [8, 7, LAYERS]]
const FINEST_VOXEL := 0.03
const STEEPEST := 50.0  # degrees
const CLIMB := 0.14  # of the player's height
const GROUND_VOXEL := 0.25
const MOST_GROUND_VOXELS := 2000  # along one side
const GROUND_VOXEL_HEIGHT := 0.1
const BEYOND_THE_HOLE := 0.75  # metres that a wall, its plinth and a voxel's error may take of the ground
const PROBE_STEP := 0.5  # metres
const MOST_PROBES := 40
const DETOUR := 0.15  # the metres of descent that a metre of walking is worth
const DOOR_REACH := 0.3  # from a marker to the mesh, in the player's widths
const ROOM_REACH := 2.0


## Returns the ids of the rooms that the mesh does not reach.
static func add_to_house(house: Node3D) -> PackedStringArray:
	var source := _collision_of(house)
	if not source.has_data():
		return []
	var player := Markers.player_size(house)
	var entrances := Markers.find(house, "door").filter(_leads_outside)
	var ways_in := _places(house, Markers.find(house, "player_start") + entrances)
	var rooms := Markers.find(house, "room")
	var doors := _places(house, Markers.find(house, "door").filter(func(door): return door not in entrances))
	var is_lost := func(room: Node, islands: Islands) -> bool:
		return not islands.reaches(Markers.place_in(house, room).origin, ROOM_REACH * player.x, _outline(house, room))

	var best: Islands
	var fewest_faults := INF
	for attempt in ATTEMPTS:
		var voxel := maxf(player.x / 2 / attempt[0], FINEST_VOXEL)
		var islands := Islands.new(_bake(source, player, Vector2(voxel, voxel), attempt[1], attempt[2]))
		islands.keep_near(ways_in, player.x)
		var faults := rooms.filter(is_lost.bind(islands)).size() * (doors.size() + 1)
		faults += doors.filter(func(door): return not islands.reaches(door, DOOR_REACH * player.x)).size()
		if faults < fewest_faults:
			best = islands
			fewest_faults = faults
		if faults == 0:
			break

	_add_region(house, best.kept_mesh())
	for door in entrances:
		_link_to_ground(house, Markers.place_in(house, door), best, player.x)
	return PackedStringArray(rooms.filter(is_lost.bind(best)).map(func(room): return Markers.extras(room).id))


## The ground has a hole under each house. Links at the front doors join its mesh to theirs.
static func add_to_ground(ground: Node3D) -> void:
	var source := _collision_of(ground)
	var extent := source.get_bounds().size
	var voxel := maxf(GROUND_VOXEL, maxf(extent.x, extent.z) / MOST_GROUND_VOXELS)
	var sizes := Markers.extras(Markers.find(ground, "ground")[0])
	var player := Vector2(sizes.player_width, sizes.player_height)
	var clear_voxels := ceili((player.x / 2 + BEYOND_THE_HOLE) / voxel)
	_add_region(ground, _bake(source, player, Vector2(voxel, GROUND_VOXEL_HEIGHT), clear_voxels, WATERSHED))


## Steps may end anywhere on a slope. Once physics runs, each doorstep's link is led on to where they meet the ground.
static func settle_links(house: Node3D) -> void:
	var space := house.get_world_3d().direct_space_state
	for link: NavigationLink3D in house.find_children("Doorstep*", "NavigationLink3D", false):
		var end := link.get_global_end_position()
		var step := (end - link.get_global_start_position()).normalized() * PROBE_STEP
		for probe in MOST_PROBES:
			var hit := space.intersect_ray(PhysicsRayQueryParameters3D.create(end + Vector3.UP, end + 2 * Vector3.DOWN))
			if not hit:
				break
			end = hit.position + step
			if hit.collider is StaticBody3D and not house.is_ancestor_of(hit.collider):
				link.set_global_end_position(end)
				break


static func _leads_outside(door: Node) -> bool:
	return "outside" in Markers.extras(door).connections


static func _places(top: Node, markers: Array) -> Array:
	return markers.map(func(marker: Node): return Markers.place_in(top, marker).origin)


static func _collision_of(top: Node) -> NavigationMeshSourceGeometryData3D:
	var source := NavigationMeshSourceGeometryData3D.new()
	for collider in top.find_children("*", "CollisionShape3D", true, false):
		if collider.shape is ConcavePolygonShape3D:
			source.add_faces(collider.shape.get_faces(), Markers.place_in(top, collider))
	return source


## The player and the voxel are given as width and height.
static func _bake(
	source: NavigationMeshSourceGeometryData3D, player: Vector2, voxel: Vector2, clear_voxels: int, partition: int
) -> NavigationMesh:
	var mesh := NavigationMesh.new()
	mesh.cell_size = voxel.x
	mesh.cell_height = voxel.y
	# Godot rounds these to whole voxels, and warns if that changes them.
	mesh.agent_radius = _just_under(clear_voxels) * voxel.x
	mesh.agent_height = _just_under(maxi(floori(player.y / voxel.y), 3)) * voxel.y
	mesh.agent_max_climb = _just_over(maxi(roundi(CLIMB * player.y / voxel.y), 2)) * voxel.y
	mesh.agent_max_slope = STEEPEST
	mesh.sample_partition_type = partition as NavigationMesh.SamplePartitionType
	mesh.detail_sample_distance = player.y / voxel.x
	mesh.detail_sample_max_error = 2
	NavigationServer3D.bake_from_source_geometry_data(mesh, source)
	return mesh


static func _just_under(voxels: int) -> float:
	return voxels * (1 - 1e-6)


static func _just_over(voxels: int) -> float:
	return voxels * (1 + 1e-6)


static func _add_region(top: Node, mesh: NavigationMesh) -> void:
	var region := NavigationRegion3D.new()
	region.name = "Navigation"
	region.navigation_mesh = mesh
	region.use_edge_connections = false
	top.add_child(region)
	region.owner = top


## Straight out of a door on the ground storey, and on from the foot of any steps or stair that lead down from it.
static func _link_to_ground(house: Node, door: Transform3D, islands: Islands, stride: float) -> void:
	if absf(door.origin.y) < stride:
		_add_link(house, "Doorstep", door * Vector3(0, 0, -stride), door * Vector3(0, 0, 2 * stride))
	var low_rooms := Markers.find(house, "room").filter(func(room): return Markers.extras(room).storey <= 0)
	var outlines := low_rooms.map(func(room): return _outline(house, room))
	var least_cost := INF
	var foot := []
	for edge in islands.rim(door.origin, stride):
		var middle: Vector3 = (edge[0] + edge[1]) / 2
		var cost := middle.y + DETOUR * middle.distance_to(door.origin)
		var outwards: Vector3 = edge[2] * 2 * stride
		if cost < least_cost and [0, 1, 2].all(func(steps): return _is_outdoors(middle + steps * outwards, outlines)):
			least_cost = cost
			foot = [middle, middle + outwards + Vector3.DOWN * stride / 2]
	if foot:
		_add_link(house, "StairFoot", foot[0], foot[1])


static func _is_outdoors(place: Vector3, outlines: Array) -> bool:
	return not outlines.any(func(outline): return Geometry2D.is_point_in_polygon(Vector2(place.x, place.z), outline))


## A room's corners in its house's frame, as x and z.
static func _outline(house: Node, room: Node) -> PackedVector2Array:
	var place := Markers.place_in(house, room)
	return Transform2D(-place.basis.get_euler().y, Vector2(place.origin.x, place.origin.z)) * Markers.outline(room)


static func _add_link(house: Node, link_name: String, start: Vector3, end: Vector3) -> void:
	var link := NavigationLink3D.new()
	link.name = link_name
	link.start_position = start
	link.end_position = end
	house.add_child(link, true)
	link.owner = house
