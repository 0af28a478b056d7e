extends RefCounted
## Records calls that a replay makes again. Each is an entity that lasts for one tick, so that a
## kill cam which leaves out a node leaves out its effects too.

const KillCamFilter := preload("kill_cam_filter.gd")
const Nodes := preload("../common/nodes.gd")
const TrackedNode := preload("tracked_node.gd")

var _writer: ReelNativeWriter
var _filter: KillCamFilter
var _entities: Array[int] = []
var _warned: Dictionary[StringName, bool] = {}


func _init(writer: ReelNativeWriter, filter: KillCamFilter) -> void:
	_writer = writer
	_filter = filter


## [param holder] is [param node], or the nearest tracked node above it.
func add(holder: TrackedNode, node: Node, method: StringName, arguments: Array) -> void:
	if not Nodes.has_rpc(node, method):
		_warn_once(node, method, "a replay calls only methods that are marked @rpc")
		return
	if not _writer.can_record(arguments):
		_warn_once(node, method, "an argument holds an Object, an RID, a Callable or a Signal")
		return
	# The level is always shown, so an effect of its own is judged by where it happens.
	var has_place: bool = holder.anchor != null or holder.is_solid
	var point: Variant = null if has_place else _find_point(arguments)
	var entity: int
	if point != null:
		entity = _filter.add_point(holder.entity, point)
	else:
		entity = _writer.add_entity(holder.entity, KillCamFilter.Rule.WITH_PARENT, "all")
	_writer.set_value(entity, "effect", "node", holder.entity)
	_writer.set_value(entity, "effect", "path", str(holder.node.get_path_to(node)))
	_writer.set_value(entity, "effect", "method", str(method))
	_writer.set_value(entity, "effect", "arguments", arguments)
	_writer.set_value(entity, "effect", "sender", node.multiplayer.get_remote_sender_id())
	_entities.append(entity)


## Call it after each commit.
func clear() -> void:
	for entity: int in _entities:
		_writer.remove_entity(entity)
	_entities.clear()


static func _find_point(arguments: Array) -> Variant:
	for argument: Variant in arguments:
		if argument is Vector2 or argument is Vector3:
			return argument
		if argument is Transform2D or argument is Transform3D:
			return argument.origin
	return null


func _warn_once(node: Node, method: StringName, why: String) -> void:
	if method not in _warned:
		_warned[method] = true
		var effect: String = '"%s" of %s' % [method, node.get_path()]
		push_warning("Reel: the effect %s is not recorded: %s." % [effect, why])
