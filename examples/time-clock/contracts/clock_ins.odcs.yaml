apiVersion: v3.1.0
kind: DataContract
id: time-clock
version: 1.0.0
status: active
team:
  name: time-clock-team
schema:
  - name: clock_ins
    properties:
      - {name: employee_id, logicalType: integer}
      - {name: clocked_at, logicalType: timestamp, required: true}
      - {name: device_id, logicalType: string, logicalTypeOptions: {pattern: "^D[0-9]+$"}}
      - {name: sequence_number, logicalType: integer}
slaProperties:
  - {property: availability, value: 99, unit: percent}
