// Fetch one of the JSON files that book_playground.py writes.
export async function fetchData(name) {
  try {
    const response = await fetch(new URL(`../runtime/playground/${name}.json`, import.meta.url));
    if (!response.ok) throw new Error(`status ${response.status}`);
    return await response.json();
  } catch (error) {
    throw new Error(`It could not be loaded (${error.message}). Check your connection, and choose it again.`);
  }
}
