extends RefCounted
## Reads what Bolt Tag replicates, straight from the nodes of a live world or a replay's.


## Returns each player's and bolt's replicated values, by the node's name and then the property's.
static func of(arena: Node) -> Dictionary[String, Dictionary]:
	var state: Dictionary[String, Dictionary] = {}
	var players: Array[Node] = arena.get_node("Players").get_children()
	for node: Node in players + arena.get_node("Bolts").get_children():
		var synchronizer: MultiplayerSynchronizer = node.get_node("Synchronizer")
		var values: Dictionary[String, Variant] = {}
		for path: NodePath in synchronizer.replication_config.get_properties():
			var holder: Node = node.get_node(str(path.get_concatenated_names()))
			values[str(path)] = holder.get_indexed(":" + path.get_concatenated_subnames())
		state[str(node.name)] = values
	return state
