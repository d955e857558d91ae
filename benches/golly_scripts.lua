-- For race_scripts.py, which runs it in Golly and in Lifescope. It writes a line for each case to the file $RESULTS.
--
-- With $PART set to "speed", the cases are timed loops. Otherwise they are Golly's own scripts, with made-up answers.

local g = golly()
local results = assert(io.open(os.getenv("RESULTS"), "w"))
local installed = os.getenv("GOLLY_FOLDER") .. "/"
local temporary = g.getdir("temp")

local function start(rule, cells)
    while g.numlayers() > 1 do
        g.dellayer()
    end
    g.new("case")
    g.setalgo("QuickLife")
    g.setrule(rule or "B3/S23")
    g.putcells(g.parse(cells or ""))
end

local function layers()
    local words = {}
    for index = 0, g.numlayers() - 1 do
        g.setlayer(index)
        local bounds = g.getrect()
        local hash = #bounds > 0 and g.hash(bounds) or 0
        local rule = g.getrule():gsub("^Life$", "B3/S23")
        local rectangles = table.concat(bounds, ",") .. " " .. table.concat(g.getselrect(), ",")
        words[#words + 1] = table.concat({ rule, g.getgen(), g.getpop(), hash, rectangles }, " ")
    end
    return table.concat(words, " | ")
end

local function time_loops()
    local function fill()
        for y = 0, 999 do
            for x = 0, 999 do
                g.setcell(x, y, (x * x + y * 7) // 3 % 2)
            end
        end
    end
    local function lap(name, before, work)
        start()
        before()
        local started = g.millisecs()
        local answer = work()
        local seconds = (g.millisecs() - started) / 1000
        results:write(name, "\t", answer, " ", layers(), "\t", seconds, "\n")
    end
    local function pentomino()
        g.putcells(g.parse("b2o$2o$bo!"))
    end

    lap("a million setcell", start, function()
        fill()
        return g.getpop()
    end)
    lap("a million getcell", fill, function()
        local sum = 0
        for y = 0, 999 do
            for x = 0, 999 do
                sum = sum + g.getcell(x, y)
            end
        end
        return sum
    end)
    lap("10,000 run(1)", pentomino, function()
        for _ = 1, 10000 do
            g.run(1)
        end
        return g.getpop()
    end)
    lap("10,000 run(8), with getpop", pentomino, function()
        local sum = 0
        for _ = 1, 10000 do
            g.run(8)
            sum = sum + g.getpop()
        end
        return sum
    end)
    lap("10,000 run(1), with getpop", pentomino, function()
        local sum = 0
        for _ = 1, 10000 do
            g.run(1)
            sum = sum + g.getpop()
        end
        return sum
    end)
    lap("10,000 run(4), each after an edit", start, function()
        local glider = g.parse("bo$2bo$3o!")
        local sum = 0
        for index = 1, 10000 do
            g.putcells(glider, index % 7, index % 5)
            g.run(4)
            local cells = g.getcells(g.getrect())
            sum = sum + #cells
            g.putcells(cells, 0, 0, 1, 0, 0, 1, "xor")
        end
        return sum
    end)
    lap("500 collisions: new, run(128)", start, function()
        local glider = g.parse("bo$2bo$3o!")
        local sum = 0
        for index = 1, 500 do
            g.new("")
            g.putcells(glider)
            g.putcells(glider, 20 + index % 9, 10 + index % 13, -1, 0, 0, -1)
            g.run(128)
            sum = sum + g.getpop()
        end
        return sum
    end)
    lap("plain Lua", start, function()
        local sum = 0
        for index = 1, 20000000 do
            sum = (sum + index * index) % 1000003
        end
        return sum
    end)
end

-- The case that is running. Its scripts get these functions in the place of the real ones.
local case, message
local scripted = golly()
function scripted.getstring(_, initial)
    return table.remove(case.answers or {}, 1) or initial
end
function scripted.savedialog()
    return temporary .. "saved.gif"
end
function scripted.getevent(keeps_events)
    if keeps_events == false then
        return ""
    end
    local event = table.remove(case.events or {}, 1) or g.exit()
    case.pointer = event:match("^click (%S+ %S+)") or event:match("^move (%S+ %S+)") or case.pointer
    return event:find("^move") and "" or event
end
function scripted.getxy()
    return case.pointer or ""
end
function scripted.run(generations)
    g.run(generations)
    if case.last_generation and tonumber(g.getgen()) >= case.last_generation then
        g.exit()
    end
end
function scripted.show(text)
    message = text
end
-- Golly lists them in the order of the disk.
function scripted.getfiles(folder)
    local names = g.getfiles(folder)
    table.sort(names)
    return names
end
function scripted.note() end
function scripted.doevent() end

local function run_case(given)
    case, message = given, ""
    start(case.rule, case.cells)
    g.select(case.selection or {})
    g.setclipstr(case.clipboard or "o!")
    g.setoption("drawingstate", 1)
    local started = g.millisecs()
    local succeeded, failure = pcall(dofile, installed .. case[1] .. ".lua")
    g.continue("")
    local seconds = (g.millisecs() - started) / 1000
    setmetatable(_G, nil)

    local answer = layers()
    if not succeeded and not failure:find("ABORT SCRIPT") then
        answer = "failed: " .. failure:gsub("%s+", " ")
    elseif case.result == "message" then
        answer = answer .. " " .. message
    elseif case.result == "picture" then
        local picture = assert(io.open(temporary .. "saved.gif", "rb"))
        answer = answer .. " " .. table.concat({ picture:read("a"):byte(1, -1) }, ",")
        picture:close()
    end
    results:write(case[1]:match("[^/]+$"), "\t", answer, "\t", seconds, "\n")
end

local function run_scripts()
    local glider, ring, brain = "bo$2bo$3o!", "9o$o7bo$o3bo3bo$o7bo$9o!", "2A$2B$.AB!"
    local around = { -2, -3, 12, 9 }
    local drag = { "click 1 0 left none", "move 9 4", "key > none", "move 11 7", "mup left", "click 11 7 left none" }
    local corners = { "click 0 0 left none", "move 9 4", "click 9 4 left none", "move -3 8", "click -3 8 left none" }
    local idle = {}
    for index = 1, 400 do
        idle[index] = index % 20 == 0 and "key space none" or ""
    end
    local function script(name)
        return "Scripts/Lua/" .. name
    end

    golly = function()
        return scripted
    end
    for _, given in ipairs({
        { script("bricklayer") },
        { script("density"), cells = ring, result = "message" },
        { script("draw-lines"), events = corners },
        { script("envelope"), cells = "b2o$2o$bo!", last_generation = 100 },
        { script("flood-fill"), cells = ring, events = { "click 1 1 left none" } },
        { script("giffer"), cells = glider, selection = around, answers = { "8 4" }, result = "picture" },
        { script("giffer"), rule = "/2/3", cells = brain, selection = around, answers = { "5 1" }, result = "picture" },
        { script("goto"), cells = "b2o$2o$bo!", answers = { "1,234" } },
        { script("gun-demo") },
        { script("heisenburp"), events = { table.unpack(idle) } },
        { script("invert"), rule = "/2/3", cells = brain, selection = around },
        { script("life-integer-gun30") },
        { script("make-torus"), cells = ring, selection = around },
        { script("metafier"), cells = "3o!", selection = { 0, -1, 3, 2 } },
        { script("move-object"), cells = ring, events = { table.unpack(drag) } },
        { script("move-selection"), cells = ring, selection = around, events = { table.unpack(drag) } },
        { script("oscar"), cells = "bo2bo$o$o3bo$4o!", result = "message" },
        { script("p1100-MWSS-gun") },
        { script("pd-glider") },
        { script("shift"), cells = ring, selection = { 0, 0, 5, 3 }, answers = { "3 1 xor" } },
        { script("slide-show"), events = { table.unpack(idle, 1, 70) } },
        { script("tile"), cells = glider, selection = { -7, -5, 23, 14 } },
        { script("tile"), rule = "/2/3", cells = brain, selection = { -7, -5, 23, 14 } },
        { script("tile-with-clip"), selection = { -7, -5, 23, 14 }, clipboard = "x = 5, y = 4\n$bo$2bo!" },
        { script("toChangeState"), rule = "/2/3", cells = brain, events = { "click 0 1 left none" } },
        { script("toLife"), rule = "LifeHistory", cells = "ABCDEF$3A!" },
        { script("toLifeHistory"), cells = ring },
        { "Patterns/Life/Oscillators/p59-glider-loop" },
        { "Patterns/Life-Like/alt-wicks" },
    }) do
        run_case(given)
    end
end

local succeeded, failure = pcall(os.getenv("PART") == "speed" and time_loops or run_scripts)
if not succeeded then
    results:write("the driver\tfailed: " .. failure:gsub("%s+", " ") .. "\t0\n")
end
results:close()
-- Golly would keep its window open.
os.exit(true)
