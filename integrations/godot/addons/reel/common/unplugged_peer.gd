extends MultiplayerPeerExtension
## A peer that says it is connected, and has no network. What is sent to it goes nowhere.

## Peers' ids are drawn at random from 31 bits, so this one has no authority over anything.
const NOBODY: int = 0x7fff_ffff

var last_packet := PackedByteArray()

var _id: int


func _init(id: int) -> void:
	_id = id


func _put_packet_script(packet: PackedByteArray) -> Error:
	last_packet = packet
	return OK


func _get_unique_id() -> int:
	return _id


func _is_server() -> bool:
	return _id == TARGET_PEER_SERVER


func _get_connection_status() -> ConnectionStatus:
	return CONNECTION_CONNECTED


func _get_available_packet_count() -> int:
	return 0


func _set_target_peer(_peer: int) -> void:
	pass


func _set_transfer_channel(_channel: int) -> void:
	pass


func _set_transfer_mode(_mode: TransferMode) -> void:
	pass


func _poll() -> void:
	pass


func _close() -> void:
	pass


func _disconnect_peer(_peer: int, _force: bool) -> void:
	pass
