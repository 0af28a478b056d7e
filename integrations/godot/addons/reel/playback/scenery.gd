extends RefCounted
## Looks after the nodes that come with a scene, which a replay neither spawns nor despawns. It
## removes those that the game had freed, and hides those whose place the replay does not know.

const NodeFactory := preload("node_factory.gd")
const Nodes := preload("../common/nodes.gd")
const Property := preload("../common/property.gd")
const ReplayedNode := preload("replayed_node.gd")

var _factory: NodeFactory
var _freed: Dictionary[int, Freed] = {}
var _to_remove: Array[Freed] = []
## Whether each node that moves was visible of itself, or null while it is not concealed.
var _movers: Dictionary[int, Variant] = {}


class Freed:
	var holder: ReplayedNode
	var path: String


func _init(factory: NodeFactory) -> void:
	_factory = factory


func add_freed(entity: int, holder: ReplayedNode, path: String) -> void:
	if holder == null:
		return
	var freed := Freed.new()
	freed.holder = holder
	freed.path = path
	_freed[entity] = freed
	_to_remove.append(freed)


## Call it when a scene is to be made afresh.
func remove_all_freed_again() -> void:
	_to_remove.assign(_freed.values())


## Call it once the tick's nodes have been made.
func remove_freed() -> void:
	for freed: Freed in _to_remove:
		if not freed.holder.exists():
			continue
		var node: Node = NodeFactory.find(freed.holder.node, freed.path, freed.holder.node)
		if node != null and node != freed.holder.node:
			node.get_parent().remove_child(node)
			node.queue_free()
	_to_remove.clear()


## Brings the node back, as the replay returns to before it was freed. Other entities are ignored.
func end_freed(entity: int) -> void:
	var freed: Freed = _freed.get(entity)
	if freed == null:
		return
	_freed.erase(entity)
	_to_remove.erase(freed)
	if not freed.holder.exists():
		return
	var holder: Node = freed.holder.node
	var parent: Node = NodeFactory.find(holder, "./" + freed.path.get_base_dir(), holder)
	var scene: Node = holder if not holder.scene_file_path.is_empty() else holder.owner
	if parent == null or scene == null or parent.has_node(freed.path.get_file()):
		return
	var path: String = str(scene.get_path_to(parent)).path_join(freed.path.get_file())
	var part: Node = _factory.remake_part(scene, path)
	if part != null:
		parent.add_child(part)


## Hides what moves in a scene that has just been made. Each is revealed if it has an entity.
func conceal_movers_in(scene: Node) -> void:
	var movers: Array[Node] = []
	for synchronizer: MultiplayerSynchronizer in Nodes.find_all(scene, "MultiplayerSynchronizer"):
		var root: Node = Nodes.get_root_of(synchronizer)
		if root == null or root == scene or not scene.is_ancestor_of(root):
			continue
		if Nodes.is_moving_body(root) or Property.is_root_placed_by(synchronizer):
			movers.append(root)
	var grouped: Array[Node] = scene.get_tree().get_nodes_in_group(Property.GROUP)
	movers.append_array(grouped.filter(scene.is_ancestor_of))
	for mover: Node in movers:
		if Nodes.has_position(mover):
			_movers.get_or_add(mover.get_instance_id())
			conceal_if_it_moves(mover)


func conceal_if_it_moves(node: Node) -> void:
	var id: int = node.get_instance_id()
	if id in _movers and _movers[id] == null:
		_movers[id] = node.get(&"visible")
		node.set(&"visible", false)


func reveal(node: Node) -> void:
	var id: int = node.get_instance_id()
	if _movers.get(id) != null:
		node.set(&"visible", _movers[id])
		_movers[id] = null
