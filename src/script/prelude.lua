-- Makes Lua's own library behave as it does for a script in Golly. It returns the function that runs a script's file.

local native = ...
local raw_xpcall, raw_resume, raw_loadfile = xpcall, coroutine.resume, loadfile
local is_windows = package.config:sub(1, 1) == "\\"

-- Errors from Rust are userdata, and scripts expect strings.

local function unless_forced(succeeded, ...)
    if not succeeded and native.is_stop_forced() then
        error(native.stop_error, 0)
    end
    return succeeded, ...
end

function pcall(work, ...)
    return unless_forced(raw_xpcall(work, native.as_text, ...))
end

function xpcall(work, handler, ...)
    local is_stopped = false
    local function text_handler(failure)
        local text = native.as_text(failure)
        -- A stop can come from the hook, within which a handler that never ends could not be stopped.
        is_stopped = text == native.stop_error
        if is_stopped then
            return text
        end
        return handler(text)
    end
    local function finish(...)
        if is_stopped then
            return false, (select(2, pcall(handler, native.stop_error)))
        end
        return ...
    end
    return finish(unless_forced(raw_xpcall(work, text_handler, ...)))
end

local function resumed(succeeded, ...)
    if succeeded then
        return true, ...
    end
    return unless_forced(false, native.as_text(...))
end

function coroutine.resume(...)
    return resumed(raw_resume(...))
end

-- A coroutine needs a hook of its own, or a loop in it could not be stopped.

local function hooked(work)
    if type(work) ~= "function" then
        return work
    end
    return function(...)
        native.count_instructions()
        return work(...)
    end
end

for _, name in ipairs({ "create", "wrap" }) do
    local raw = coroutine[name]
    coroutine[name] = function(work)
        return raw(hooked(work))
    end
end

-- Relative paths start at the script's folder. Golly changes the working folder, but here others share that.

local function resolved(path)
    return type(path) == "string" and native.resolve(path) or path
end

local path_functions = {
    [io] = { "open", "lines", "input", "output" },
    [os] = { "remove" },
    [_G] = { "dofile", "loadfile" },
}
for library, names in pairs(path_functions) do
    for _, name in ipairs(names) do
        local raw = library[name]
        library[name] = function(path, ...)
            return raw(resolved(path), ...)
        end
    end
end

local raw_rename = os.rename
function os.rename(from, to)
    return raw_rename(resolved(from), resolved(to))
end

local function in_folder(command)
    if type(command) ~= "string" then
        return command
    elseif is_windows then
        return 'cd /d "' .. native.folder() .. '" && ' .. command
    end
    return "cd '" .. native.folder():gsub("'", "'\\''") .. "' || exit; " .. command
end

for library, name in pairs({ [os] = "execute", [io] = "popen" }) do
    local raw = library[name]
    library[name] = function(command, ...)
        return raw(in_folder(command), ...)
    end
end

-- `require` looks beside the script, and then in Golly's library.

local function module_patterns(folder)
    return folder .. "?.lua;" .. folder .. "?" .. package.config:sub(1, 1) .. "init.lua"
end

package.path = "?.lua;?/init.lua"
if native.library then
    package.path = package.path .. ";" .. module_patterns(native.library)
end

local function find_module(name)
    local patterns = package.path:gsub("[^;]+", resolved)
    local path, places_tried = package.searchpath(name, patterns)
    if path then
        return assert(raw_loadfile(path)), path
    elseif not native.library and name:find("^[go]plus") then
        return "it is a part of Golly, which was not found: install Golly, or put a copy beside the script"
    end
    return places_tried
end
package.searchers = { package.searchers[1], find_module }

-- The rest.

if native.prints_to_standard_error then
    io.output(io.stderr)
    function print(...)
        local texts = table.pack(...)
        for index = 1, texts.n do
            texts[index] = tostring(texts[index])
        end
        io.stderr:write(table.concat(texts, "\t"), "\n")
    end
end

-- It would end the whole program, and lose whatever is unsaved.
function os.exit(status)
    native.quit(status == false and 1 or tonumber(status) or 0)
end

-- The whole library could corrupt memory. Golly's own library needs just these.
debug = { getinfo = native.getinfo }
function debug.traceback(first, ...)
    if type(first) == "thread" then
        return (...) or ""
    end
    return native.traceback(first, ...)
end
package.loaded.debug = debug

function golly()
    local functions = {}
    for name, value in pairs(native.golly) do
        functions[name] = value
    end
    return functions
end

local function run_file(path)
    local outer_folder = native.enter(path)
    local _ <close> = setmetatable({}, { __close = function() native.leave(outer_folder) end })
    native.load(path)()
end

local open_pattern = native.golly.open
function native.golly.open(path, ...)
    if type(path) == "string" and path:lower():find("%.lua$") then
        return run_file(resolved(path))
    end
    return open_pattern(path, ...)
end

return function(path)
    local succeeded, failure = raw_xpcall(run_file, native.as_report, path)
    -- C has a buffer of its own, which would otherwise come out after the report.
    io.stdout:flush()
    return succeeded, failure
end
