extends RefCounted
## Gets each player a token from the service, and sends it to their peer with each thing to play.

const Mailbox := preload("../common/mailbox.gd")
const Requests := preload("../common/requests.gd")

const _TOKEN_SECONDS: float = 6 * 60 * 60

var _service: Dictionary
var _public_url: String
var _match_id: String
var _mailbox: Mailbox
var _tokens: Dictionary[String, Token] = {}


class Token:
	var request := ReelNativeRequest.new()
	var renew_at: float = Time.get_unix_time_from_system() + _TOKEN_SECONDS / 2


func _init(service: Dictionary, public_url: String, match_id: String, mailbox: Mailbox) -> void:
	_service = service
	_public_url = public_url
	_match_id = match_id
	_mailbox = mailbox


## Asks for the player's token ahead of time. The service gives none once the match has ended, and
## the last death may well be what ends it.
func prepare(player: String) -> ReelNativeRequest:
	var token: Token = _tokens.get(player)
	var has_failed: bool = token != null and token.request.is_done() and token.request.get_error()
	if token == null or has_failed or Time.get_unix_time_from_system() > token.renew_at:
		token = Token.new()
		token.request.start_token(_service, _match_id, player, _TOKEN_SECONDS)
		_tokens[player] = token
	return token.request


## [param request] says what to play, as ReelNativeReader takes it.
func send(peer: int, player: String, request: Dictionary) -> void:
	var token: ReelNativeRequest = prepare(player)
	await Requests.wait_for(token)
	if not token.get_error().is_empty():
		push_warning("Reel: no token, and so no replay, for %s: %s" % [player, token.get_error()])
		return
	if not is_instance_valid(_mailbox) or not _mailbox.is_inside_tree():
		return
	var api: MultiplayerAPI = _mailbox.multiplayer
	if not api.has_multiplayer_peer():
		return
	if peer != MultiplayerPeer.TARGET_PEER_SERVER and peer not in api.get_peers():
		return
	var ticket: Dictionary = {
		url = _public_url,
		tls_roots = _service.tls_roots,
		token = token.get_result(),
		id = _match_id,
		request = request,
	}
	_mailbox.deliver.rpc_id(peer, ticket)
