// Paths count from the top of the repository, where `npm run lint` runs.
import js from '@eslint/js';
import globals from 'globals';

export default [
    { ignores: ['build*/'] },
    js.configs.recommended,
    {
        languageOptions: { globals: globals.browser },
        rules: {
            eqeqeq: 'error',
            'no-shadow': 'error',
            'no-var': 'error',
            'prefer-const': 'error',
            'no-restricted-properties': [
                'error',
                ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
                    property,
                    message: 'Text from the server must never become markup.',
                })),
            ],
        },
    },
    { ignores: ['client/web/**'], languageOptions: { globals: globals.node } },
];
