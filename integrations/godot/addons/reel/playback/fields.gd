extends RefCounted
## Reads the components that the recorder describes nodes with. A recording may come from anyone,
## so each value has the type that is asked for, or else is the default.

var reader: ReelNativeReader


func _init(source: ReelNativeReader) -> void:
	reader = source


func get_int(tick: int, entity: int, component: String, name: String) -> int:
	var value: Variant = _read(tick, entity, component, name)
	return value if value is int else 0


func get_text(tick: int, entity: int, component: String, name: String) -> String:
	var value: Variant = _read(tick, entity, component, name)
	return value if value is String else ""


func get_array(tick: int, entity: int, component: String, name: String) -> Array:
	var value: Variant = _read(tick, entity, component, name)
	return value if value is Array else []


func _read(tick: int, entity: int, component: String, name: String) -> Variant:
	return reader.read(tick, entity, reader.find_property(component, name), null)
