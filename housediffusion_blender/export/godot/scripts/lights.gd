extends RefCounted
## The lamps of a room. glTF gives a lamp neither a range nor shadows, so it would shine through the whole house.

const Markers := preload("markers.gd")

const WARM_WHITE := Color(1.0, 0.92, 0.8)
const BELOW_CEILING := 0.5  # metres
const ENERGY := 0.9  # of a room's only lamp
const ENERGY_IN_COMPATIBILITY := 0.2  # that renderer adds lamps with shadows after its gamma curve
const FALLOFF := 0.6
const OVERREACH := 1.5  # times the distance to the farthest corner
const LEAST_RANGE := 3.0
const SHADOWS_WITHIN := 15.0  # metres from the camera
const SHINES_WITHIN := 35.0


static func light(room: Node3D) -> void:
	var properties := Markers.extras(room)
	var lamps := Markers.find(room, "light").filter(func(lamp: Node): return lamp is OmniLight3D)
	if not lamps and not properties.get("open_air", false):
		lamps.append(_new_lamp(room))
	for prop in Markers.find(room, "prop"):
		if prop is GeometryInstance3D and Markers.extras(prop).type == "ceiling_lamp":
			prop.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	var is_compatibility := RenderingServer.get_current_rendering_method() == "gl_compatibility"
	var energy := ENERGY_IN_COMPATIBILITY if is_compatibility else ENERGY
	var total: float = lamps.reduce(func(sum: float, lamp: OmniLight3D): return sum + lamp.light_energy, 0.0)
	for lamp: OmniLight3D in lamps:
		var share := lamp.light_energy / total if total else 0.0
		var place := room.to_local(lamp.global_position)
		var farthest := 0.0
		for corner in Markers.outline(room):
			farthest = maxf(farthest, place.distance_to(Vector3(corner.x, 0, corner.y)))
		lamp.omni_range = max(OVERREACH * farthest * sqrt(share), LEAST_RANGE, 2 * place.y)
		lamp.omni_attenuation = FALLOFF
		lamp.light_energy = energy * pow(share, 0.25)
		lamp.shadow_enabled = true
		lamp.distance_fade_enabled = true
		lamp.distance_fade_shadow = SHADOWS_WITHIN
		lamp.distance_fade_begin = SHINES_WITHIN


static func _new_lamp(room: Node3D) -> OmniLight3D:
	var lamp := OmniLight3D.new()
	lamp.name = "Lamp"
	lamp.light_color = WARM_WHITE
	lamp.position.y = Markers.extras(room).get("height", 1.0) - BELOW_CEILING
	room.add_child(lamp)
	lamp.owner = room.owner
	return lamp
