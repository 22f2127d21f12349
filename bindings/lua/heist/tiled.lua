-- Reads as much of a Tiled map as this game uses: tile layers in CSV, points and polygons.
local tiled = {}

local function attribute(tag, name)
    return tag:match("%s" .. name .. '="(.-)"')
end

local function read_object(text)
    local object = { x = tonumber(attribute(text, "x")), y = tonumber(attribute(text, "y")), points = {} }
    for x, y in (attribute(text, "points") or ""):gmatch("([^ ,]+),([^ ,]+)") do
        table.insert(object.points, { object.x + tonumber(x), object.y + tonumber(y) })
    end
    return object
end

--- Layers and lists of objects go by their names. Places are in pixels.
function tiled.read(text)
    local head = text:match("<map(.-)>")
    local map = { layers = {}, objects = {}, tile = tonumber(attribute(head, "tilewidth")) }
    map.columns, map.rows = tonumber(attribute(head, "width")), tonumber(attribute(head, "height"))
    for tag, data in text:gmatch('<layer(.-)>.-<data encoding="csv">(.-)</data>') do
        local tiles = {}
        for tile in data:gmatch("%d+") do
            table.insert(tiles, tonumber(tile))
        end
        map.layers[attribute(tag, "name")] = tiles
    end
    for object in text:gmatch("<object( .-)</object>") do
        local name = attribute(object, "name") or ""
        map.objects[name] = map.objects[name] or {}
        table.insert(map.objects[name], read_object(object))
    end
    return map
end

return tiled
