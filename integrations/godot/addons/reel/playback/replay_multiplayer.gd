extends MultiplayerAPIExtension
## The [MultiplayerAPI] of a replay's world. It makes the game's scripts take themselves for a
## client's copy of other players. It has no authority, and sends nothing.

const UnpluggedPeer := preload("../common/unplugged_peer.gd")

## Who sent the RPC that is being played again, or 0.
var sender: int = 0

var _peer := UnpluggedPeer.new(UnpluggedPeer.NOBODY)


func _get_multiplayer_peer() -> MultiplayerPeer:
	return _peer


func _set_multiplayer_peer(_ignored: MultiplayerPeer) -> void:
	pass


func _get_unique_id() -> int:
	return UnpluggedPeer.NOBODY


func _get_peer_ids() -> PackedInt32Array:
	return [MultiplayerPeer.TARGET_PEER_SERVER]


func _get_remote_sender_id() -> int:
	return sender


func _poll() -> Error:
	return OK


func _rpc(_peer_id: int, _object: Object, _method: StringName, _arguments: Array) -> Error:
	return OK


func _object_configuration_add(_object: Object, _configuration: Variant) -> Error:
	return OK


func _object_configuration_remove(_object: Object, _configuration: Variant) -> Error:
	return OK
