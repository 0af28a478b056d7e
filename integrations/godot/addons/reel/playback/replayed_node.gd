extends RefCounted
## One node's entity, and the replay's node that stands for it.

const Animations := preload("animations.gd")
const Fields := preload("fields.gd")
const Nodes := preload("../common/nodes.gd")
const ReplayedSynchronizer := preload("replayed_synchronizer.gd")

## A recorded position is rounded, and a node that is nearer to it than this has not moved.
const _TOLERANCE_METRES: float = 1.0 / 64
const _TOLERANCE_PIXELS: float = 0.5

var entity: int
## Its player's id, or nothing.
var player: String = ""
var parent_entity: int
## From the parent entity's node.
var path: String
var scene: String
var type: String
var born_tick: int
## From the node's parent to its spawner, or nothing.
var spawner_path: String
## What the spawn function was given, as an array of one. It is empty if there was no such call.
var spawn_data: Array

## Null until it has been made or found. The game's scripts may free it.
var node: Node
## Whether the replay made it. If not, it came with its parent's scene.
var is_made: bool = false
var spawner: MultiplayerSpawner
var animations: Animations
## When an effect was last played on the node, or on one that came with it.
var last_effect_tick: int = -1

var _reader: ReelNativeReader
var _anchor_path: String
var _position: int = -1
var _yaw: int = -1
var _teleports: int = -1


func _init(fields: Fields, id: int, tick: int, components: Array) -> void:
	_reader = fields.reader
	entity = id
	parent_entity = fields.get_int(tick, id, "node", "parent")
	path = fields.get_text(tick, id, "node", "path")
	scene = fields.get_text(tick, id, "node", "scene")
	type = fields.get_text(tick, id, "node", "class")
	born_tick = fields.get_int(tick, id, "node", "born")
	_anchor_path = fields.get_text(tick, id, "node", "anchor")
	spawner_path = fields.get_text(tick, id, "spawn", "spawner")
	spawn_data = fields.get_array(tick, id, "spawn", "data")
	for pose: String in ["pose_2d", "pose_3d"]:
		if pose in components:
			_position = _reader.find_property(pose, "position")
			_yaw = _reader.find_property(pose, "yaw")
			_teleports = _reader.find_property(pose, "teleports")


func exists() -> bool:
	return is_instance_valid(node)


## Returns the Node2D or Node3D whose position stands for the node's, or null.
func get_anchor() -> Node:
	if not exists() or not node.is_inside_tree():
		return null
	var anchor: Node = Nodes.follow_lasting_path(node, _anchor_path)
	return anchor if Nodes.has_position(anchor) and Nodes.contains(node, anchor) else null


## Which way it faces, as a rotation about the y axis.
func get_yaw(tick: float) -> float:
	var degrees: Variant = _reader.read(tick, entity, _yaw, null)
	return degrees * PI / 180 if degrees is float else 0.0


func apply(synchronizers: Array, tick: float) -> void:
	var whole: int = floori(tick)
	var weight: float = tick - whole
	if weight > 0 and _teleports >= 0:
		var before: Variant = _reader.read(whole, entity, _teleports, 0)
		if not is_same(before, _reader.read(whole + 1, entity, _teleports, 0)):
			weight = 0
	var is_placed: bool = false
	for synchronizer: ReplayedSynchronizer in synchronizers:
		synchronizer.apply_continuous(whole, weight)
		is_placed = is_placed or synchronizer.places_root
	if not is_placed and _position >= 0:
		_follow_pose(tick)


# Its script moves it on each client, which it cannot do in reverse, or from the middle of its life.
func _follow_pose(tick: float) -> void:
	var anchor: Node = get_anchor()
	if anchor == null:
		return
	var position: Variant = _reader.read(tick, entity, _position, null)
	var current: Variant = anchor.get(&"global_position")
	if position is Vector2 and current is Vector2:
		var offset: Vector2 = position - current
		if offset.length() > _TOLERANCE_PIXELS:
			anchor.set(&"global_position", position)
	elif position is Vector3 and current is Vector3:
		var offset: Vector3 = position - current
		if offset.length() > _TOLERANCE_METRES:
			anchor.set(&"global_position", position)
