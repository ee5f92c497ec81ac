/* The faults that a test can give a GPU. */
#include <stdio.h>
#include <unistd.h>

#include "simulator.h"

int has_fault(const char *fault, const char *bus_id)
{
	char path[64];
	snprintf(path, sizeof(path), "/run/lab-%s-%s", fault, bus_id);
	if (!access(path, F_OK))
		return 1;
	snprintf(path, sizeof(path), "/var/lib/lab-%s-%s", fault, bus_id);
	return !access(path, F_OK);
}

nvmlReturn_t nvmlDeviceGetTotalEccErrors(nvmlDevice_t device, nvmlMemoryErrorType_t type, nvmlEccCounterType_t counter,
					 unsigned long long *count)
{
	while (has_fault("stuck", device->bus_id))
		sleep(1);
	if (has_fault("lost", device->bus_id))
		return NVML_ERROR_GPU_IS_LOST;
	/* Corrected errors, and those before the last reset, are part of a healthy GPU's life. */
	int is_harmless = type != NVML_MEMORY_ERROR_TYPE_UNCORRECTED || counter != NVML_VOLATILE_ECC;
	*count = is_harmless ? 3 : has_fault("ecc", device->bus_id);
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetRemappedRows(nvmlDevice_t device, unsigned *corrected, unsigned *uncorrected,
				       unsigned *is_pending, unsigned *has_failed)
{
	if (device->architecture < NVML_DEVICE_ARCH_AMPERE)
		return NVML_ERROR_NOT_SUPPORTED;
	*corrected = *uncorrected = 1;
	*is_pending = has_fault("pending-remap", device->bus_id);
	*has_failed = has_fault("remapping", device->bus_id);
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetFieldValues(nvmlDevice_t device, int count, nvmlFieldValue_t *values)
{
	for (nvmlFieldValue_t *field = values; field < values + count; field++) {
		int is_known = field->fieldId == NVML_FI_DEV_GET_GPU_RECOVERY_ACTION && device->architecture >= NVML_DEVICE_ARCH_AMPERE;
		field->nvmlReturn = is_known ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
		field->valueType = NVML_VALUE_TYPE_UNSIGNED_INT;
		/* The value of an unknown field is undefined. */
		field->value.uiVal = !is_known || has_fault("wants-reboot", device->bus_id) ? NVML_GPU_RECOVERY_ACTION_NODE_REBOOT :
				     has_fault("wants-reset", device->bus_id);
	}
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetCurrentClocksThrottleReasons(nvmlDevice_t device, unsigned long long *reasons)
{
	/* A healthy GPU has such reasons too. */
	*reasons = nvmlClocksEventReasonGpuIdle | nvmlClocksEventReasonSwPowerCap;
	if (has_fault("overheated", device->bus_id))
		*reasons |= nvmlClocksThrottleReasonHwSlowdown | nvmlClocksThrottleReasonHwThermalSlowdown;
	if (has_fault("power-brake", device->bus_id))
		*reasons |= nvmlClocksThrottleReasonHwSlowdown | nvmlClocksThrottleReasonHwPowerBrakeSlowdown;
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetCurrPcieLinkWidth(nvmlDevice_t device, unsigned *width)
{
	*width = has_fault("narrow", device->bus_id) ? 8 : 16;
	return has_fault("no-width", device->bus_id) ? NVML_ERROR_NOT_SUPPORTED : NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor, unsigned *celsius)
{
	*celsius = has_fault("hot", device->bus_id) ? 84 : 60 + device->minor;
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetSerial(nvmlDevice_t device, char *serial, unsigned length)
{
	snprintf(serial, length, "LAB%.8s", device->uuid + 4);
	return NVML_SUCCESS;
}
