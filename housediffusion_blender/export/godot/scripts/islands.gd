@tool
extends RefCounted
## The connected pieces of a navigation mesh. Those that nobody can get to, such as roofs and table tops, are dropped.

const Polygons := preload("polygons.gd")

const CELL := 1.0  # metres: the grid by which triangles are found
const FLOAT := 0.3

var _mesh: NavigationMesh
var _vertices: PackedVector3Array
var _leaders := PackedInt32Array()  # for each triangle, another of its island; the island's last leads itself
var _unshared := {}  # the edges that only one triangle has, with that triangle
var _in_cell := {}
var _kept := {}  # the leaders of the islands that stay


func _init(mesh: NavigationMesh) -> void:
	_mesh = mesh
	_vertices = mesh.get_vertices()
	for triangle in mesh.get_polygon_count():
		_leaders.append(triangle)
		var corners := mesh.get_polygon(triangle)
		var box := AABB(_vertices[corners[0]], Vector3.ZERO)
		for index in 3:
			var edge := Vector2i(mini(corners[index], corners[index - 1]), maxi(corners[index], corners[index - 1]))
			if edge in _unshared:
				_leaders[_island(_unshared[edge])] = triangle
				_unshared.erase(edge)
			else:
				_unshared[edge] = triangle
			box = box.expand(_vertices[corners[index]])
		for cell in _cells(box):
			_in_cell.get_or_add(cell, []).append(triangle)


## Keeps the island that is nearest to each of these places.
func keep_near(places: PackedVector3Array, reach: float) -> void:
	for place in places:
		_kept[_island_at(place, reach)] = true
	_kept.erase(-1)


## Whether a kept island comes near a place, and does so within an outline, if one is given as x and z.
func reaches(place: Vector3, reach: float, outline := PackedVector2Array()) -> bool:
	for triangle in _near(place, reach):
		if _island(triangle) in _kept:
			var point := _nearest_point(triangle, place)
			var is_inside := not outline or Geometry2D.is_point_in_polygon(Vector2(point.x, point.z), outline)
			if is_inside and _gap(point, place) < reach:
				return true
	return false


## The edges around the island at a place. Each is its two ends, and the level direction that leads off the island.
func rim(place: Vector3, reach: float) -> Array:
	var island := _island_at(place, reach)
	var edges := []
	for edge: Vector2i in _unshared:
		if _island(_unshared[edge]) == island:
			var start := _vertices[edge.x]
			var end := _vertices[edge.y]
			var across := (end - start).cross(Vector3.UP).normalized()
			var inwards := 0.0
			for corner in _mesh.get_polygon(_unshared[edge]):
				inwards += across.dot(_vertices[corner] - start)
			edges.append([start, end, -signf(inwards) * across])
	return edges


func kept_mesh() -> NavigationMesh:
	var triangles: Array[Array] = []
	for triangle in _mesh.get_polygon_count():
		if _island(triangle) in _kept:
			triangles.append(Array(_mesh.get_polygon(triangle)))
	var kept: NavigationMesh = _mesh.duplicate()
	kept.clear_polygons()
	for corners in Polygons.joined(_vertices, triangles):
		kept.add_polygon(corners)
	return kept


func _island(triangle: int) -> int:
	while _leaders[triangle] != triangle:
		_leaders[triangle] = _leaders[_leaders[triangle]]
		triangle = _leaders[triangle]
	return triangle


## -1 where there is none within reach.
func _island_at(place: Vector3, reach: float) -> int:
	var found := -1
	for triangle in _near(place, reach):
		var gap := _gap(_nearest_point(triangle, place), place)
		if gap < reach:
			reach = gap
			found = _island(triangle)
	return found


## The mesh floats above the floor, so a little height does not count.
func _gap(point: Vector3, place: Vector3) -> float:
	return Vector3(point.x - place.x, maxf(absf(point.y - place.y) - FLOAT, 0), point.z - place.z).length()


func _near(place: Vector3, reach: float) -> Array[int]:
	var triangles: Array[int] = []
	for cell in _cells(AABB(place, Vector3.ZERO).grow(reach + FLOAT)):
		triangles.append_array(_in_cell.get(cell, []))
	return triangles


func _nearest_point(triangle: int, place: Vector3) -> Vector3:
	var corners := Array(_mesh.get_polygon(triangle)).map(func(corner: int): return _vertices[corner])
	var below = Geometry3D.ray_intersects_triangle(place + Vector3.UP, Vector3.DOWN, corners[0], corners[1], corners[2])
	if below != null:
		return below
	var nearest := Vector3.INF
	for index in 3:
		var point := Geometry3D.get_closest_point_to_segment(place, corners[index], corners[index - 1])
		nearest = point if point.distance_to(place) < nearest.distance_to(place) else nearest
	return nearest


func _cells(box: AABB) -> Array[Vector3i]:
	var low := Vector3i((box.position / CELL).floor())
	var high := Vector3i((box.end / CELL).floor())
	var cells: Array[Vector3i] = []
	for x in range(low.x, high.x + 1):
		for y in range(low.y, high.y + 1):
			for z in range(low.z, high.z + 1):
				cells.append(Vector3i(x, y, z))
	return cells
