extends RefCounted
## Questions about nodes that have the same answer in 2D and 3D.


static func has_position(node: Node) -> bool:
	return node is Node2D or node is Node3D


static func is_collider(node: Node) -> bool:
	return node is CollisionObject2D or node is CollisionObject3D


static func is_moving_body(node: Node) -> bool:
	return (
		node is CharacterBody2D
		or node is CharacterBody3D
		or node is RigidBody2D
		or node is RigidBody3D
	)


static func contains(holder: Node, node: Node) -> bool:
	return holder == node or holder.is_ancestor_of(node)


## Returns the descendants of that class, including those that scripts have added.
static func find_all(node: Node, type: String) -> Array[Node]:
	return node.find_children("*", type, true, false)


## Returns the first descendant of the class whose name is [param family] and the node's own "2D" or
## "3D", or null.
static func find_first(node: Node, family: String) -> Node:
	for found: Node in find_all(node, family + ("2D" if node is Node2D else "3D")):
		if not found.is_queued_for_deletion():
			return found
	return null


static func get_autoloads(tree: SceneTree) -> Array[Node]:
	var autoloads: Array[Node] = []
	for node: Node in tree.root.get_children():
		if ProjectSettings.has_setting("autoload/" + node.name):
			autoloads.append(node)
	return autoloads


static func has_rpc(node: Node, method: StringName) -> bool:
	var script: Script = node.get_script()
	var configs: Array = [node.get_node_rpc_config(), script.get_rpc_config() if script else null]
	return configs.any(func(config: Variant) -> bool: return config is Dictionary and method in config)
