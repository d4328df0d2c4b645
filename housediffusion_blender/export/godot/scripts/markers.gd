@tool
extends RefCounted
## Reading the markers of an exported house. Their properties are described by markers.schema.json.


## The properties of a marker or a door leaf. Empty for any other node.
static func extras(node: Node) -> Dictionary:
	return node.get_meta("extras", {})


## The markers of one kind under a node, such as "room" or "door".
static func find(top: Node, kind: String) -> Array[Node]:
	var nodes := top.find_children("*", "Node3D", true, false)
	return nodes.filter(func(node: Node) -> bool: return extras(node).get("marker") == kind)


## A node's place in the frame of one above it. It also works outside the scene tree, as during an import.
static func place_in(top: Node, node: Node) -> Transform3D:
	var place := Transform3D.IDENTITY
	while node != top:
		if node is Node3D:
			place = node.transform * place
		node = node.get_parent()
	return place


## The width and height of the player that a house was built for.
static func player_size(top: Node) -> Vector2:
	var starts := find(top, "player_start")
	var start := extras(starts[0]) if starts else {}
	return Vector2(start.get("width", 0.5), start.get("height", 1.75))


## The corners of a room about its marker, as x and z.
static func outline(room: Node) -> PackedVector2Array:
	var numbers: Array = extras(room).get("outline", [])
	var corners := PackedVector2Array()
	for index in range(0, numbers.size(), 2):
		corners.append(Vector2(numbers[index], -numbers[index + 1]))
	return corners
