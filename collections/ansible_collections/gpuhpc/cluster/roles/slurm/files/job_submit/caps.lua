-- This part holds a job to its partition's max_gpus_per_job.
-- By user: the GPUs that the earlier parts of a heterogeneous job take, by partition.
local taken_by_earlier_parts = {}

local function cap_of(name)
    return partitions[name] and partitions[name].max_gpus or math.huge
end

local function tightest_cap(partition_names)
    local cap = math.huge
    for name in partition_names:gmatch("[^,]+") do
        cap = math.min(cap, cap_of(name))
    end
    return cap
end

-- The most that the job can get on one node. --gpus-per-socket counts on each socket that its cores touch.
local function gpus_on_each_node(partition, request)
    local most = math.max(request.per_node.sum, request.per_task.sum)
    if not request.tasks then
        most = math.max(most, request.per_task.sum * (request.tasks_per_node or 1))
    end
    for _, kind in ipairs(partition.kinds) do
        if suits(kind, request) then
            local whole = (request.is_exclusive or partition.is_exclusive) and kind.gpu_count or 0
            most = math.max(most, whole, request.per_socket.sum * kind.sockets)
        end
    end
    return most
end

local function takes_gpus_on_each_node(partition_names, request)
    for name in partition_names:gmatch("[^,]+") do
        if partitions[name] and gpus_on_each_node(partitions[name], request) > 0 then
            return true
        end
    end
    return false
end

local function gpus_in_all(request)
    local tasks = request.tasks or 0
    local by_tasks = request.tasks_per_gpu and math.ceil(tasks / request.tasks_per_gpu) or 0
    return math.max(request.per_job.sum, request.per_task.sum * tasks, by_tasks)
end

-- Tasks may spread over more nodes than the job asked for, and each node adds its GPUs.
local function limit_nodes(job, request, most_nodes)
    if most_nodes >= (request.max_nodes or math.huge) then
        return
    end
    job.max_nodes = most_nodes
    -- Slurm would otherwise take a maximum for a wish.
    if not request.max_nodes and math.floor(job.bitflags / slurm.USE_MIN_NODES) % 2 == 0 then
        job.bitflags = job.bitflags + slurm.USE_MIN_NODES
    end
end

local function refuse_over_cap(complaints, request)
    local reason = request.is_exclusive and " --exclusive takes all GPUs of a node." or ""
    slurm.log_user("Too many GPUs for one job. %s%s", table.concat(complaints, " "), reason)
    return INVALID_GRES
end

-- Of several partitions, the job keeps those that allow it.
local function hold_to_caps(job, partition_names, request, taken)
    local kept, complaints, most_nodes = {}, {}, math.huge
    for name in partition_names:gmatch("[^,]+") do
        local cap, earlier = cap_of(name), taken[name] or 0
        local each = cap < math.huge and gpus_on_each_node(partitions[name], request) or 0
        local needed = earlier + math.max(gpus_in_all(request), each * request.min_nodes)
        if needed > cap then
            table.insert(complaints, string.format("Partition %s allows %d, and this takes %.0f.", name, cap, needed))
        else
            table.insert(kept, name)
            taken[name] = needed
            if each > 0 then
                local room = given(job.het_job_offset + 1) and needed or cap
                most_nodes = math.min(most_nodes, math.floor((room - earlier) / each))
            end
        end
    end
    if #complaints > 0 then
        if #kept == 0 then
            return refuse_over_cap(complaints, request)
        end
        job.partition = table.concat(kept, ",")
    end
    limit_nodes(job, request, most_nodes)
    return slurm.SUCCESS
end

-- Slurm does not show later whether a job is exclusive, and only an admin can change this field.
local EXCLUSIVE_MARK = "gpuhpc: exclusive"

local function hold_new_job_to_caps(job, partition_names, request, uid)
    local taken = given(job.het_job_offset) and taken_by_earlier_parts[uid] or {}
    taken_by_earlier_parts[uid] = job.het_job_offset == 0 and taken or taken_by_earlier_parts[uid]
    if request.is_exclusive then
        job.admin_comment = job.admin_comment and job.admin_comment .. " " .. EXCLUSIVE_MARK or EXCLUSIVE_MARK
    end
    return hold_to_caps(job, partition_names, request, taken)
end

-- Slurm shows too little of a queued job here to count its GPUs after every kind of change. Its tasks are unknown.
local function hold_changed_job_to_caps(change, job, texts)
    local names, new = change.partition or job.partition, read_request(change, {})
    local cap, old_cap = tightest_cap(names), tightest_cap(job.partition)
    local grows = given(change.min_nodes) or new.max_nodes or new.tasks or new.tasks_per_node or new.tasks_per_gpu
        or new.is_exclusive or given(change.sockets_per_node, slurm.NO_VAL16)
        or (change.req_nodes or ""):find("[^%w_.-]")
    local has_new_gpus = false
    for _, field in ipairs(GPU_FIELDS) do
        has_new_gpus = has_new_gpus or change[field] ~= nil
    end
    local has_moved = names ~= job.partition
    local request = read_request({min_nodes = job.min_nodes, max_nodes = given(job.max_nodes) or job.min_nodes}, texts)
    request.is_exclusive = (job.admin_comment or ""):find(EXCLUSIVE_MARK, 1, true) ~= nil
    local is_uncountable = grows or (has_new_gpus and (job.het_job_id > 0 or request.per_task.sum > 0))
        or (has_moved and job.het_job_id > 0)
    if cap < old_cap or (cap < math.huge and is_uncountable) then
        slurm.log_user("This change could exceed the GPUs that %s allows a job: %d. Submit it anew.", names, cap)
        return INVALID_GRES
    elseif not (has_new_gpus or has_moved) or cap == math.huge then
        return slurm.SUCCESS
    end
    local status = hold_to_caps(change, names, request, {})
    if status == slurm.SUCCESS and not given(job.max_nodes) and takes_gpus_on_each_node(names, request) then
        change.max_nodes = job.min_nodes
    end
    return status
end
