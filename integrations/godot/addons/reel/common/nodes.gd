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


## Returns the first descendant of a class such as "Camera", in the dimensions that the node has, or
## null.
static func find_first(node: Node, family: String) -> Node:
	var found: Array[Node] = []
	if node is not Node2D:
		found.append_array(find_all(node, family + "3D"))
	if node is not Node3D:
		found.append_array(find_all(node, family + "2D"))
	for one: Node in found:
		if not one.is_queued_for_deletion():
			return one
	return null


static func get_root_of(synchronizer: MultiplayerSynchronizer) -> Node:
	return synchronizer.get_node_or_null(synchronizer.root_path)


static func get_autoloads(tree: SceneTree) -> Array[Node]:
	var autoloads: Array[Node] = []
	for node: Node in tree.root.get_children():
		if ProjectSettings.has_setting("autoload/" + node.name):
			autoloads.append(node)
	return autoloads


static func has_rpc(node: Node, method: StringName) -> bool:
	var script: Script = node.get_script()
	var scripts_config: Variant = script.get_rpc_config() if script != null else null
	for config: Variant in [node.get_node_rpc_config(), scripts_config]:
		if config is Dictionary and method in config:
			return true
	return false


## Returns a path that leads to the same node in another instance of the scene. The names that Godot
## makes up differ from one to the next, so such a step is "@" and the node's place among its kind.
static func get_lasting_path(from: Node, to: Node) -> String:
	var steps: PackedStringArray = str(from.get_path_to(to)).split("/")
	var node: Node = from
	for index: int in steps.size():
		var next: Node = node.get_node(steps[index])
		if steps[index].begins_with("@"):
			steps[index] = "@%d" % _get_unnamed_children(node).find(next)
		node = next
	return "/".join(steps)


## Returns where a path from [method get_lasting_path] leads, or null.
static func follow_lasting_path(from: Node, path: String) -> Node:
	var node: Node = from
	for step: String in path.split("/"):
		if node == null:
			break
		if step.begins_with("@"):
			var unnamed: Array[Node] = _get_unnamed_children(node)
			var index: int = step.substr(1).to_int()
			node = unnamed[index] if index in range(unnamed.size()) else null
		else:
			node = node.get_node_or_null(step)
	return node


static func _get_unnamed_children(node: Node) -> Array[Node]:
	return node.get_children().filter(func(child: Node) -> bool: return child.name.begins_with("@"))
