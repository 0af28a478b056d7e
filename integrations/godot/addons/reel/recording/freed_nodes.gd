extends RefCounted
## Records that a node which came with a scene has gone, such as a wall that was blown up. A replay
## makes the scene afresh, and would otherwise have it still standing.

const KillCamFilter := preload("kill_cam_filter.gd")
const NodeTracker := preload("node_tracker.gd")
const Nodes := preload("../common/nodes.gd")
const TrackedNode := preload("tracked_node.gd")

## What a scene frees in its first ticks, it frees as it sets itself up, and will in a replay too.
const _SETUP_TICKS: int = 2

var _writer: ReelNativeWriter
var _nodes: NodeTracker
## The bodies and instances that came with a scene. A node has lost its owner by the time it leaves.
var _watched: Dictionary[Node, bool] = {}
var _leaving: Array[Departure] = []
## By their holder's entity, the entities that mark each path as gone.
var _marks: Dictionary[int, Dictionary] = {}


class Departure:
	var holder: TrackedNode
	var path: String
	var parent_id: int


func _init(writer: ReelNativeWriter, nodes: NodeTracker) -> void:
	_writer = writer
	_nodes = nodes


## Call it while the node is leaving the tree.
func note_removed(node: Node) -> void:
	var tracked: TrackedNode = _nodes.find(node)
	if not _watched.erase(node) and (tracked == null or not tracked.is_in_scene):
		return
	var holder: TrackedNode = _nodes.find_nearest(node.get_parent())
	if holder == null or _writer.get_tick() < holder.born_tick + _SETUP_TICKS:
		return
	var departure := Departure.new()
	departure.holder = holder
	departure.path = holder.node.get_path_to(node)
	departure.parent_id = node.get_parent().get_instance_id()
	if "@" not in departure.path:
		_leaving.append(departure)


func note_added(node: Node) -> void:
	if node.owner == null:
		return
	if Nodes.is_collider(node) or not node.scene_file_path.is_empty():
		_watched[node] = true
	var holder: TrackedNode = _nodes.find_nearest(node.get_parent()) if _marks else null
	if holder == null or holder.entity not in _marks:
		return
	var path: String = holder.node.get_path_to(node)
	if path in _marks[holder.entity]:
		var mark: int = _marks[holder.entity][path]
		_writer.remove_entity(mark)
		_marks[holder.entity].erase(path)


func forget(holder: TrackedNode) -> void:
	var marks: Dictionary = _marks.get(holder.entity, {})
	for mark: int in marks.values():
		_writer.remove_entity(mark)
	_marks.erase(holder.entity)


func update() -> void:
	for departure: Departure in _leaving:
		# If its parent has left too, the parent's mark or despawn covers it.
		var parent := instance_from_id(departure.parent_id) as Node
		if parent == null or not parent.is_inside_tree():
			continue
		var holder: TrackedNode = departure.holder
		if _nodes.find(holder.node) == holder and not holder.node.has_node(departure.path):
			_mark(holder, departure.path)
	_leaving.clear()


func _mark(holder: TrackedNode, path: String) -> void:
	var marks: Dictionary = _marks.get_or_add(holder.entity, {})
	if path in marks:
		return
	var mark: int = _writer.add_entity(holder.entity, KillCamFilter.Rule.WITH_PARENT, "all")
	_writer.set_value(mark, "freed", "node", holder.entity)
	_writer.set_value(mark, "freed", "path", path)
	marks[path] = mark
