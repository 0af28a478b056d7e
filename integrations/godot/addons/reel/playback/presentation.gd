extends RefCounted
## Makes a replay's animations, sounds and interface suit a replay.

const Nodes := preload("../common/nodes.gd")

var speed: float = 1.0

var _shows_interface: bool
## The scale that each animation and particle system has of itself, by its instance id.
var _speed_scales: Dictionary[int, float] = {}
var _sounds: Dictionary[int, bool] = {}


func _init(shows_interface: bool) -> void:
	_shows_interface = shows_interface


## Call it for each of the replay's nodes, as it enters the tree.
func add(node: Node) -> void:
	if &"speed_scale" in node and not _speed_scales.has(node.get_instance_id()):
		var scale: float = node.get(&"speed_scale")
		_speed_scales[node.get_instance_id()] = scale
		node.set(&"speed_scale", scale * speed)
	elif node is AudioStreamPlayer or node is AudioStreamPlayer2D or node is AudioStreamPlayer3D:
		_sounds[node.get_instance_id()] = true
	elif not _shows_interface and _is_interface(node):
		node.set(&"visible", false)
		node.connect(&"visibility_changed", node.set.bind(&"visible", false))


func remove(node: Node) -> void:
	_speed_scales.erase(node.get_instance_id())
	_sounds.erase(node.get_instance_id())


func set_speed(new_speed: float) -> void:
	if new_speed == speed:
		return
	speed = new_speed
	for id: int in _speed_scales:
		instance_from_id(id).set(&"speed_scale", _speed_scales[id] * speed)


## A sound with a place that plays by itself, such as a fire's, goes on. The level's music stops,
## since the live game is playing it already.
func stop_sounds() -> void:
	for id: int in _sounds:
		var player: Object = instance_from_id(id)
		if player is AudioStreamPlayer or not player.get(&"autoplay"):
			player.call(&"stop")


# Menus and the HUD, which would show whatever they start with. A name over a player's head is part
# of the world, and so is a background.
static func _is_interface(node: Node) -> bool:
	if node is CanvasLayer:
		var layer := node as CanvasLayer
		if layer.layer <= 0 or layer.follow_viewport_enabled:
			return false
	elif node is not Control or node.get_parent() is CanvasItem or node.get_parent() is CanvasLayer:
		return false
	if node.get_viewport().get_parent() != node.get_tree().root:
		return false  # It is drawn on something in the world.
	# A 2D game may have its whole world inside a control.
	var bodies: Array[Node] = Nodes.find_all(node, "CollisionObject2D")
	return bodies.is_empty() and Nodes.find_all(node, "MultiplayerSpawner").is_empty()
