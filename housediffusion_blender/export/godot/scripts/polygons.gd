@tool
extends RefCounted
## Joins triangles into convex polygons. A bake gives triangles, and a search for a path gives up after 4096 polygons.

const FLAT_ENOUGH := 0.998  # the cosine of the widest angle between two triangles of one polygon
const LEAST_TURN := 1e-5


## Each polygon is an array of places in `vertices`, wound as the triangles are. Long edges go first.
static func joined(vertices: PackedVector3Array, triangles: Array[Array]) -> Array:
	var polygons: Array[Array] = triangles.duplicate()
	var normals := triangles.map(func(corners): return _turn(vertices, corners, 1).normalized())
	var left_of := {}  # for each edge, from one corner to the next, the polygon that has it
	for polygon in polygons.size():
		_claim_edges(left_of, polygons[polygon], polygon)
	var shared := left_of.keys().filter(func(edge): return edge.x < edge.y and Vector2i(edge.y, edge.x) in left_of)
	var length := func(edge: Vector2i): return vertices[edge.x].distance_squared_to(vertices[edge.y])
	shared.sort_custom(func(one, other): return length.call(one) > length.call(other))
	for edge: Vector2i in shared:
		var first: int = left_of[edge]
		var second: int = left_of[Vector2i(edge.y, edge.x)]
		if first == second or normals[first].dot(normals[second]) < FLAT_ENOUGH:
			continue
		var both := _around(polygons[first], edge.y) + _around(polygons[second], edge.x)
		var joints := [0, polygons[first].size() - 1]
		if joints.all(func(joint): return _turn(vertices, both, joint).dot(normals[first]) > LEAST_TURN):
			polygons[first] = both
			polygons[second] = []
			_claim_edges(left_of, both, first)
	return polygons.filter(func(corners): return not corners.is_empty())


static func _claim_edges(left_of: Dictionary, corners: Array, polygon: int) -> void:
	for index in corners.size():
		left_of[Vector2i(corners[index - 1], corners[index])] = polygon


## A polygon's corners from one of them on, but for the last.
static func _around(corners: Array, start: int) -> Array:
	var index := corners.find(start)
	return (corners + corners).slice(index, index + corners.size() - 1)


static func _turn(vertices: PackedVector3Array, corners: Array, index: int) -> Vector3:
	var corner := vertices[corners[index]]
	return (corner - vertices[corners[index - 1]]).cross(vertices[corners[(index + 1) % corners.size()]] - corner)
