-- Sets, reads and runs cells in a seeded order, and holds each answer to a plain Life of its own.

local g = golly()
math.randomseed(1)

local SIDE = 1000
local function key(x, y)
    return (y + SIDE) * 2 * SIDE + x + SIDE
end

local live = {}
local first = g.getcells(g.getrect())
for index = 1, #first, 2 do
    live[key(first[index], first[index + 1])] = true
end

local function step()
    local counts = {}
    for place in pairs(live) do
        for dy = -1, 1 do
            for dx = -1, 1 do
                local neighbor = place + dy * 2 * SIDE + dx
                counts[neighbor] = (counts[neighbor] or 0) + 1
            end
        end
    end
    local next_live = {}
    for place, count in pairs(counts) do
        next_live[place] = (count == 3 or (count == 4 and live[place])) or nil
    end
    live = next_live
end

local function compare()
    local cells, count = g.getcells(g.getrect()), 0
    for _ in pairs(live) do
        count = count + 1
    end
    assert(#cells == 2 * count and g.getpop() == tostring(count), "the populations differ")
    for index = 1, #cells, 2 do
        assert(live[key(cells[index], cells[index + 1])], "a cell differs")
    end
end

local function random_cell()
    local corner = math.random(-3, 2) * 40
    return corner + math.random(-9, 9), corner + math.random(-9, 9)
end

for _ = 1, 3000 do
    local choice = math.random(20)
    if choice <= 10 then
        for _ = 1, 12 do
            local x, y = random_cell()
            local state = math.random(0, 1)
            g.setcell(x, y, state)
            live[key(x, y)] = state == 1 or nil
        end
    elseif choice <= 15 then
        local x, y = random_cell()
        assert(g.getcell(x, y) == (live[key(x, y)] and 1 or 0), "getcell differs")
    elseif choice <= 17 then
        g.run(1)
        step()
    elseif choice == 18 then
        g.evolve({ 0, 0, 1, 0, 2, 0 }, 1)
    else
        compare()
    end
end
compare()
g.show("all passed")
