extends RefCounted
## Waits for a match to be stored. It may outlast its recorder, which often ends with its scene.

signal done(error: String)

const Mailbox := preload("../common/mailbox.gd")

var _writer: ReelNativeWriter
var _mailbox: Mailbox
var _match_id: String
var _file_path: String


func _init(writer: ReelNativeWriter, mailbox: Mailbox, match_id: String, file_path: String) -> void:
	_writer = writer
	_mailbox = mailbox
	_match_id = match_id
	_file_path = file_path
	_check_next_frame()


# The connection is what keeps this object alive, so nothing is left over if the game quits.
func _check_next_frame() -> void:
	var tree := Engine.get_main_loop() as SceneTree
	tree.process_frame.connect(func() -> void: _check(), CONNECT_ONE_SHOT)


func _check() -> void:
	if not _writer.is_closed():
		_check_next_frame()
		return
	var error: String = _writer.get_close_error()
	if not error.is_empty():
		push_error("Reel: " + error)
	elif not _file_path.is_empty() and is_instance_valid(_mailbox):
		_mailbox.remember({path = ProjectSettings.globalize_path(_file_path)}, _match_id)
	done.emit(error)
