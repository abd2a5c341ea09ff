/** Whether a language tag gets the Chinese texts. Any other gets the English ones. */
export const isChinese = (language: string) => /^zh/i.test(language);
