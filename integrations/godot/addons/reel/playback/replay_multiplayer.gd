extends MultiplayerAPIExtension
## The [MultiplayerAPI] of a replay's world. It makes the game's scripts take themselves for a
## client's copy of other players. It has no authority, and sends nothing.

# A game's scripts may expect a SceneMultiplayer, so it has that class's members too.
@warning_ignore_start("unused_signal")
signal peer_authenticating(id: int)
signal peer_authentication_failed(id: int)
signal peer_packet(id: int, packet: PackedByteArray)
@warning_ignore_restore("unused_signal")

const UnpluggedPeer := preload("../common/unplugged_peer.gd")

## Who sent the RPC that is being played again, or 0.
var sender: int = 0

var allow_object_decoding: bool = false
var auth_callback: Callable
var auth_timeout: float = 0.0
var max_delta_packet_size: int = 0
var max_sync_packet_size: int = 0
var refuse_new_connections: bool = false
var server_relay: bool = false

var _peer := UnpluggedPeer.new(UnpluggedPeer.NOBODY)


func send_bytes(_bytes: PackedByteArray, _id: int = 0, _mode: int = 0, _channel: int = 0) -> Error:
	return OK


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
