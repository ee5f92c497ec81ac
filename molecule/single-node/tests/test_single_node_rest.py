import rest_api
from support import as_user, playbook, wait_until


def test_rest_api_works_from_the_rpms():
    assert playbook("inventories/single-node", "site.yml", slurm_rest_enabled=True).status == 0
    assert rest_api.submit("md01", None)[0] == 401
    job = rest_api.job_of("md01", rest_api.token_of("demo", "md01"), standard_output="/home/demo/rest.out")
    wait_until(lambda: as_user("md01", f"squeue --noheader --states=all --jobs={job} --format=%T") == "COMPLETED", 120)
    assert as_user("md01", "cat rest.out") == "demo"
