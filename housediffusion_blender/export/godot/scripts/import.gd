@tool
extends EditorScenePostImport
## The Import Script of a house or of its ground. It bakes the navigation mesh, and gives a house its script.

const House := preload("house.gd")
const Markers := preload("markers.gd")
const Navigation := preload("navigation.gd")


func _post_import(scene: Node) -> Object:
	if Markers.find(scene, "ground"):
		Navigation.add_to_ground(scene)
		return scene
	var lost := Navigation.add_to_house(scene)
	if lost:
		print("housediffusion_no_path ", JSON.stringify(lost))  # the add-on reads this line
		push_warning("%s: the navigation mesh does not reach %s." % [get_source_file(), ", ".join(lost)])
	for distant in Markers.find(scene, "distant"):
		distant.visible = false  # until the game runs
	scene.set_script(House)
	return scene
