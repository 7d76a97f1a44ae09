/**
 * Notes what has been typed and which sections are open within an element. Returns a function that puts that back, once
 * the same screen has been drawn again.
 *
 * @param {Element} root
 */
export function noteFormState(root) {
  const fields = () =>
    [...root.querySelectorAll('form')].flatMap((form) => [...form.querySelectorAll('input, select')]);
  const sections = () => [...root.querySelectorAll('details')];
  const earlierFields = /** @type {HTMLInputElement[]} */ (fields());
  const earlierSections = sections();

  return () => {
    fields().forEach((field, index) => {
      const earlier = earlierFields[index];
      if (earlier?.name === field.getAttribute('name'))
        Object.assign(field, { value: earlier.value, checked: earlier.checked });
    });
    sections().forEach((section, index) => (section.open = earlierSections[index]?.open));
  };
}
