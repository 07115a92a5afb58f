version: 2

sources:
  - name: time_clock # it names no schema, so it is read from each tenant's
    tables:
      - name: devices
        columns:
          - name: device_id
            tests: [not_null, unique]
      - name: clock_ins
        tests:
          - unique_together:
              name: one_clock_in_at_a_time
              arguments: {columns: [employee_id, clocked_at]}
        columns:
          - name: employee_id
            tests:
              - not_null: {name: employee_is_known}
          - name: sequence_number
            tests:
              - positive: {name: sequence_number_is_positive}
