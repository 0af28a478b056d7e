extends RefCounted
## The animations that a node started as it was spawned, such as a bomb's fuse. They belong at the
## node's age, wherever the replay has jumped to.

const Nodes := preload("../common/nodes.gd")

## By their players' instance ids.
var _names: Dictionary[int, StringName] = {}
var _speeds: Dictionary[int, float] = {}


## [param speed] is the replay's, by which the animations' own have been scaled.
func _init(node: Node, speed: float) -> void:
	for player: AnimationPlayer in Nodes.find_all(node, "AnimationPlayer"):
		if player.is_playing() and player.get_playing_speed() > 0:
			_names[player.get_instance_id()] = player.current_animation
			_speeds[player.get_instance_id()] = player.get_playing_speed() / speed


func set_age(seconds: float) -> void:
	for id: int in _names:
		var player := instance_from_id(id) as AnimationPlayer
		if player == null or player.assigned_animation != _names[id]:
			continue
		var animation: Animation = player.get_animation(_names[id])
		var position: float = seconds * _speeds[id]
		if animation.loop_mode != Animation.LOOP_NONE:
			position = fmod(position, animation.length)
		if position < animation.length and not player.is_playing():
			player.play(_names[id])
		player.seek(position, true, true)
