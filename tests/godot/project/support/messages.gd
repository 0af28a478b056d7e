extends Logger
## Collects errors and warnings.

var _mutex = Mutex.new()
var _lines = []


func _log_error(_function, _file, _line, code, rationale, _notify, _type, _backtraces):
	_mutex.lock()
	_lines.append(code + rationale)
	_mutex.unlock()


func take():
	_mutex.lock()
	var lines = _lines
	_lines = []
	_mutex.unlock()
	return lines
