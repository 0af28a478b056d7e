extends RefCounted
## Finds the node whose position stands for a tracked node's. That is usually the node itself, but
## some scenes have a root that stays where it is, with the body that moves inside it.

const Nodes := preload("../common/nodes.gd")
const Property := preload("../common/property.gd")


## Returns a Node2D or a Node3D, or null if the node has no place.
static func find(node: Node) -> Node:
	if Nodes.is_moving_body(node):
		return node
	var placed: Array[Node] = _get_placed_nodes(node)
	if node in placed or placed.is_empty():
		return node if Nodes.has_position(node) else null
	return placed[0]


## Whether the node's own position is recorded.
static func is_placed(node: Node) -> bool:
	return node.is_in_group(Property.GROUP) or node in _get_placed_nodes(node)


# The node, or those inside it, that its scene's synchronizers give a position.
static func _get_placed_nodes(node: Node) -> Array[Node]:
	var placed: Array[Node] = []
	for synchronizer: MultiplayerSynchronizer in Nodes.find_all(node, "MultiplayerSynchronizer"):
		var root: Node = Nodes.get_root_of(synchronizer)
		if root == null or (root != node and synchronizer.owner != node):
			continue
		for property: Property in Property.of_synchronizer(synchronizer):
			if not property.is_placement():
				continue
			var holder: Node = root.get_node_or_null(property.node_path)
			if Nodes.has_position(holder) and Nodes.contains(node, holder):
				placed.append(holder)
	return placed
