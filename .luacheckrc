std = "lua54"
read_globals = { "golly" }

-- These replace functions on purpose.
files["src/script/prelude.lua"] = { globals = { "golly", "pcall", "xpcall", "print", "debug", "coroutine", "os", "package" } }
files["benches/golly_scripts.lua"] = { globals = { "golly" } }
