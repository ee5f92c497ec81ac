import rest_api
from support import as_user, host, playbook, wait_until


def test_rest_api_works_from_the_rpms():
    # The stand-in's RPM of it is empty.
    host("md01").check_output("apt-get update && apt-get install --yes --no-install-recommends curl")
    assert playbook("inventories/single-node", "site.yml", slurm_rest_enabled=True).status == 0
    assert rest_api.submit("md01", None)[0] == 401
    job = rest_api.job_of("md01", rest_api.token_of("demo", "md01"), standard_output="/home/demo/rest.out")
    wait_until(lambda: as_user("md01", f"squeue --noheader --states=all --jobs={job} --format=%T") == "COMPLETED", 120)
    assert as_user("md01", "cat rest.out") == "demo"
