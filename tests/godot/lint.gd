extends SceneTree
## Compiles every script of the project that it is run in, with GDScript's warnings as errors. That
## includes those for a missing type, and for the use of a value whose type is not known.

const WARNINGS: String = "debug/gdscript/warnings/"

## An inferred type is a static one. Most of Godot's own calls return an error that cannot happen,
## and a coroutine is often started on purpose without being awaited.
const ALLOWED: Array[String] = ["inferred_declaration", "return_value_discarded", "missing_await"]


func _initialize() -> void:
	var allowed: Array[String] = ALLOWED.duplicate()
	var checks_types: bool = "--untyped" not in OS.get_cmdline_user_args()
	for setting: Dictionary in ProjectSettings.get_property_list():
		var path: String = setting.name
		var warning: String = path.trim_prefix(WARNINGS)
		if not path.begins_with(WARNINGS) or setting.type != TYPE_INT or warning in allowed:
			continue
		if checks_types or not (warning.begins_with("unsafe_") or warning == "untyped_declaration"):
			ProjectSettings.set_setting(path, 2)
	ProjectSettings.set_setting(WARNINGS + "directory_rules", {})
	await ProjectSettings.settings_changed
	quit(0 if _compile_all("res://") else 1)


func _compile_all(folder: String) -> bool:
	var is_clean: bool = true
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() == "gd":
			var script: GDScript = load(folder.path_join(file))
			is_clean = script != null and script.can_instantiate() and is_clean
	for child: String in DirAccess.get_directories_at(folder):
		is_clean = _compile_all(folder.path_join(child)) and is_clean
	return is_clean
