-- For clickhouse-client, which reads the files on its own machine. Loading a file again changes no figure.
-- A file that is being written may end in a torn line, which is the one error allowed.
INSERT INTO streamgauge_records FROM INFILE 'logs/*.jsonl*'
SETTINGS date_time_input_format = 'best_effort', input_format_allow_errors_num = 1, max_partitions_per_insert_block = 0
FORMAT JSONEachRow;
