extends Node
## Runs each method named test_… of each …_test.gd. An argument picks the tests whose names have it.
## Run it with --fixed-fps 60, so that each frame is one tick.

const Messages = preload("support/messages.gd")


func _ready():
	var messages = Messages.new()
	OS.add_logger(messages)
	await get_tree().process_frame
	var wanted = "".join(OS.get_cmdline_user_args())
	var passed = 0
	var failed = 0
	for file in ResourceLoader.list_directory("res://"):
		if not file.ends_with("_test.gd"):
			continue
		var script = load(file)
		if not script.can_instantiate():
			failed += 1
		for method in script.get_script_method_list():
			var title = "%s: %s" % [file.trim_suffix("_test.gd"), method.name.trim_prefix("test_")]
			if not method.name.begins_with("test_") or (wanted and wanted not in title):
				continue
			await _run(script, method.name, messages)
			# A failed check is an error too, and so is whatever Godot or the add-on complained of.
			if messages.take().is_empty():
				passed += 1
			else:
				failed += 1
				print("FAILED ", title)
	print("godot: %d tests passed, and %d failed" % [passed, failed])
	OS.remove_logger(messages)
	get_tree().quit(0 if failed == 0 and passed > 0 else 1)


func _run(script, method, messages):
	var test = script.new()
	test.messages = messages
	get_tree().root.add_child(test)
	get_tree().current_scene = test
	await test.call(method)
	await get_tree().process_frame
	await test.tear_down()
	test.free()
	await get_tree().process_frame
