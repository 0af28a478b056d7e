extends RefCounted
## Keeps each synchronizer's recording in step with who may see it.

const NetworkProbe := preload("network_probe.gd")
const NodeTracker := preload("node_tracker.gd")
const Nodes := preload("../common/nodes.gd")
const Players := preload("players.gd")
const TrackedNode := preload("tracked_node.gd")
const TrackedSynchronizer := preload("tracked_synchronizer.gd")

var _writer: ReelNativeWriter
var _root: Node
var _nodes: NodeTracker
var _players: Players
var _recorder: Node
var _probe := NetworkProbe.get_shared()
## By the synchronizer, or by the node that is in the group.
var _tracked: Dictionary[Node, TrackedSynchronizer] = {}
## Those whose audience may have changed since the last tick.
var _stale: Dictionary[Node, bool] = {}
var _to_check: Array[Node] = []


func _init(
	writer: ReelNativeWriter, root: Node, nodes: NodeTracker, players: Players, recorder: Node
) -> void:
	_writer = writer
	_root = root
	_nodes = nodes
	_players = players
	_recorder = recorder
	_players.added.connect(_on_player_added)
	root.multiplayer.peer_connected.connect(_mark_all_stale.unbind(1))


## [param source] is a synchronizer, or a node in the group.
func add(source: Node) -> void:
	var synchronizer := source as MultiplayerSynchronizer
	var node: Node = source if synchronizer == null else Nodes.get_root_of(synchronizer)
	if source in _tracked or node == null or not Nodes.contains(_root, node):
		return
	_tracked[source] = TrackedSynchronizer.new(_writer, _players, _nodes.track(node), synchronizer)
	_stale[source] = true
	if synchronizer != null:
		synchronizer.visibility_changed.connect(_mark_stale.bind(source).unbind(1))


func remove(source: Node) -> void:
	var tracked: TrackedSynchronizer = _tracked.get(source)
	if tracked == null:
		return
	tracked.remove()
	_tracked.erase(source)
	_stale.erase(source)
	if tracked.synchronizer != null:
		tracked.synchronizer.visibility_changed.disconnect(_mark_stale.bind(source).unbind(1))


## Removes any that are left of a node's synchronizers. They need not be inside it.
func remove_all_of(root: TrackedNode) -> void:
	if root.audiences.is_empty():
		return
	for source: Node in _tracked.keys():
		if _tracked[source].root == root:
			remove(source)


func update() -> void:
	if _stale.is_empty():
		return
	var peers: PackedInt32Array = _root.multiplayer.get_peers()
	for source: Node in _stale:
		_update_audience(_tracked[source], peers)
	_stale.clear()


## Godot signals only some of the changes to a synchronizer, so call this now and then.
func check_next() -> void:
	if _to_check.is_empty():
		_to_check.assign(_tracked.keys())
	var next: Variant = _to_check.pop_back()
	if not is_instance_valid(next) or next not in _tracked:
		return
	var source: Node = next
	if not _tracked[source].is_out_of_date():
		_stale[source] = true
		return
	remove(source)
	if source is MultiplayerSynchronizer:
		add(source)


func _update_audience(tracked: TrackedSynchronizer, peers: PackedInt32Array) -> void:
	var refused: Array[int] = []
	if tracked.synchronizer != null:
		refused = _probe.get_refused_peers(tracked.synchronizer, peers, _recorder)
	if refused.is_empty():
		tracked.set_audience(null, [])
		return
	var readers: Array[String] = []
	for peer: int in peers:
		if peer not in refused or peer == tracked.synchronizer.get_multiplayer_authority():
			readers.append(_players.get_id(peer))
	tracked.set_audience(readers + _players.get_local_ids(), readers)


func _mark_stale(source: Node) -> void:
	_stale[source] = true


func _mark_all_stale() -> void:
	for source: Node in _tracked:
		_stale[source] = true


func _on_player_added(player: TrackedNode) -> void:
	for source: Node in _tracked:
		var tracked: TrackedSynchronizer = _tracked[source]
		if tracked.root == player:
			tracked.watch_roles()
		if tracked.is_restricted():
			_stale[source] = true
