-- This part reads what a job asks for, however it is spelled.
local GPU_FIELDS = {"tres_per_job", "tres_per_node", "tres_per_socket", "tres_per_task"}
-- Numbers from slurm_errno.h, which Slurm does not give to scripts.
local NO_SUCH_NODE, INVALID_GRES = 2014, 2072
-- From slurm.h, likewise.
local EXCLUSIVE_TOPO = 4

-- Slurm marks a number that was not given with one of its largest values, or with 0.
local function given(number, mark)
    return number and number > 0 and number < (mark or slurm.NO_VAL) and number or nil
end

local function parse_count(text)
    local digits, suffix = text:match("^(%d+)(%a*)$")
    local unit, base = (suffix or ""):lower():match("^([kmgtp])(i?b?)$")
    if suffix == "" then
        return tonumber(digits)
    elseif unit then
        return digits * (base == "b" and 1000 or 1024) ^ ("kmgtp"):find(unit)
    end
end

-- Counts by type, with "" for no type, and their sum.
local function parse_gpus(text)
    local counts, sum = {}, 0
    for item in (text or ""):gmatch("[^,]+") do
        local rest = item:match("gres[/:]?gpu(.*)") or item:match("^gpu(.*)")
        if rest and (rest == "" or rest:find("^[:=]")) then
            local before, last = rest:match("^(.*)[:=](.*)$")
            local count = parse_count(last or "")
            local gpu_type = (count and before or rest):sub(2)
            if count ~= 0 then
                counts[gpu_type] = (counts[gpu_type] or 0) + (count or 1)
                sum = sum + (count or 1)
            end
        end
    end
    return {counts = counts, sum = sum}
end

local function read_request(job, texts)
    local request = {
        min_nodes = given(job.min_nodes) or 1,
        max_nodes = given(job.max_nodes),
        tasks = given(job.num_tasks),
        tasks_per_node = given(job.ntasks_per_node, slurm.NO_VAL16),
        tasks_per_gpu = given(job.ntasks_per_tres, slurm.NO_VAL16),
        is_exclusive = job.shared == slurm.JOB_SHARED_NONE or job.shared == EXCLUSIVE_TOPO,
    }
    for _, field in ipairs(GPU_FIELDS) do
        request[field:sub(#"tres_" + 1)] = parse_gpus(texts[field])
    end
    return request
end
