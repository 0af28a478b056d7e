extends SceneTree
## Starts Bolt Tag with a referee beside it.

const Referee := preload("referee.gd")


func _initialize() -> void:
	var scene: PackedScene = load("res://main.tscn")
	var main: Node = scene.instantiate()
	root.add_child(main)
	current_scene = main
	var referee := Referee.new()
	referee.name = "Referee"
	root.add_child(referee)
