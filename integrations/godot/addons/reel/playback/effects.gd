extends RefCounted
## Calls the recorded effects, and notes on each node when it last had one.

const Fields := preload("fields.gd")
const NodeFactory := preload("node_factory.gd")
const Nodes := preload("../common/nodes.gd")
const ReplayMultiplayer := preload("replay_multiplayer.gd")
const ReplayedNode := preload("replayed_node.gd")

var _fields: Fields
var _multiplayer: ReplayMultiplayer


func _init(fields: Fields, multiplayer: ReplayMultiplayer) -> void:
	_fields = fields
	_multiplayer = multiplayer


## Returns whether the effect's node was there.
func play(entity: int, tick: int, nodes: Dictionary[int, ReplayedNode]) -> bool:
	var holder: ReplayedNode = nodes.get(_fields.get_int(tick, entity, "effect", "node"))
	if holder == null or not holder.exists():
		return false
	var path: String = _fields.get_text(tick, entity, "effect", "path")
	var node: Node = NodeFactory.find(holder.node, path, holder.node)
	var method: String = _fields.get_text(tick, entity, "effect", "method")
	if node != null and Nodes.has_rpc(node, method):
		holder.last_effect_tick = tick
		var sender: int = _fields.get_int(tick, entity, "effect", "sender")
		_multiplayer.sender = sender if sender != 0 else MultiplayerPeer.TARGET_PEER_SERVER
		node.callv(method, _fields.get_array(tick, entity, "effect", "arguments"))
		_multiplayer.sender = 0
	return node != null
