select clock_in.*
from {{ source("time_clock", "clock_ins") }} as clock_in
left join {{ source("time_clock", "devices") }} as device on device.device_id = clock_in.device_id
where device.device_id is null
