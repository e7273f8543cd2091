export const query = new URLSearchParams(location.search);

const faults = new Set(query.get('faults')?.split(','));
export const has = (fault) => faults.has(fault);
