extends CanvasLayer
## What the player reads: the room, the keys that it holds, and why a door stays shut.

const Door := preload("door.gd")
const House := preload("house.gd")

const HELP := "W A S D  walk     Shift  run     Space  jump     E  use a door     Esc  free the mouse"
const NOTICE_SECONDS := 2.5
const MARGIN := 24

var _player: Node3D
var _rooms: Array[Dictionary] = []  # that it stands in, the latest last
var _room := _label(26)
var _notice := _label(24)
var _keys := VBoxContainer.new()
var _fading: Tween


func _init(player: Node3D) -> void:
	_player = player
	_pin(_room, Control.PRESET_TOP_LEFT)
	_pin(_keys, Control.PRESET_TOP_RIGHT).grow_horizontal = Control.GROW_DIRECTION_BEGIN
	_pin(_notice, Control.PRESET_CENTER_BOTTOM, 5 * MARGIN).grow_horizontal = Control.GROW_DIRECTION_BOTH
	_pin(_label(14, HELP), Control.PRESET_BOTTOM_LEFT).grow_vertical = Control.GROW_DIRECTION_BEGIN


func _ready() -> void:
	for house in get_tree().get_nodes_in_group(House.GROUP):
		house.room_entered.connect(_on_room_entered)
		house.room_exited.connect(_on_room_exited)
		house.key_taken.connect(_on_key_taken)
		house.door_refused.connect(_on_door_refused)


func _on_room_entered(room: Dictionary, body: Node3D) -> void:
	if body == _player:
		_rooms.append(room)
		_name_the_room()


func _on_room_exited(room: Dictionary, body: Node3D) -> void:
	if body == _player:
		_rooms.erase(room)
		_name_the_room()


func _name_the_room() -> void:
	var room: Dictionary = _rooms.back() if _rooms else {"label": "Outside"}
	_room.text = room.label if room.label else room.type.capitalize()


func _on_key_taken(key: Dictionary, body: Node3D) -> void:
	if body == _player:
		var label := _label(22, "Key: " + key.key)
		label.add_theme_color_override("font_color", Color(key.colour))
		_keys.add_child(label)


func _on_door_refused(door: Dictionary, body: Node3D, reason: Door.Refusal) -> void:
	if body != _player:
		return
	var is_locked := reason == Door.Refusal.LOCKED
	_notice.text = "Locked. It needs the key: " + door.key if is_locked else "It opens from the other side."
	_notice.modulate.a = 1
	if _fading:
		_fading.kill()
	_fading = create_tween()
	_fading.tween_property(_notice, "modulate:a", 0.0, 0.3).set_delay(NOTICE_SECONDS)


func _pin(control: Control, corner: Control.LayoutPreset, margin := MARGIN) -> Control:
	add_child(control)
	control.set_anchors_and_offsets_preset(corner, Control.PRESET_MODE_MINSIZE, margin)
	return control


## A Label shows names as they are, where a RichTextLabel would act on their brackets.
static func _label(font_size: int, text := "") -> Label:
	var label := Label.new()
	label.text = text
	label.add_theme_font_size_override("font_size", font_size)
	label.add_theme_constant_override("outline_size", font_size / 4)
	label.add_theme_color_override("font_outline_color", Color(0, 0, 0, 0.7))
	return label
